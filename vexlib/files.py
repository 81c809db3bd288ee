"""Write a file whole or not at all."""

import os
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path

from vexlib.errors import InputError

DRAFTS: set[Path] = set()  #: those being written, for a signal's handler to remove


def check_writable(path: Path, inputs: Iterable[Path] = ()) -> None:
    """Refuse, before any long work, an output that cannot be written or that is one of the inputs."""
    sources = (Path("/dev/stdin") if str(source) == "-" else source.expanduser() for source in inputs)
    try:
        if path.is_dir():
            raise InputError(f"{path} is a folder; give the output a file name")
        if path.exists() and any(source.exists() and path.samefile(source) for source in sources):
            raise InputError(f"{path} is an input; choose another name for the output")
        with _draft(Path(os.path.realpath(path))):
            pass
    except OSError as error:
        raise InputError(f"cannot write {path}: {error.strerror}") from error


@contextmanager
def written_whole(path: Path) -> Iterator[Path]:
    """A draft to write, which takes the place of `path` only if the block ends well."""
    path = Path(os.path.realpath(path))  # write through a link, and leave the link
    with _draft(path) as draft:
        if path.exists():
            draft.chmod(path.stat().st_mode)
        yield draft
        draft.replace(path)


@contextmanager
def _draft(path: Path) -> Iterator[Path]:
    if path.exists() and not (path.is_file() and os.access(path, os.W_OK)):
        raise PermissionError(13, "it is read-only, or not an ordinary file", str(path))
    draft = path.with_name(f".vexlib-{os.urandom(6).hex()}{path.suffix}")
    DRAFTS.add(draft)
    try:
        draft.touch(exist_ok=False)
        yield draft
    finally:
        draft.unlink(missing_ok=True)
        DRAFTS.remove(draft)
