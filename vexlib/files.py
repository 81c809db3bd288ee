"""Write a file whole or not at all."""

import os
import secrets
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path

from vexlib.errors import InputError


def check_writable(path: Path, inputs: Iterable[Path] = ()) -> None:
    """Refuse, before any long work, an output that cannot be written or that is one of the inputs."""
    if path.is_dir():
        raise InputError(f"{path} is a folder; give the output a file name")
    if path.exists() and any(source.exists() and path.samefile(source) for source in inputs):
        raise InputError(f"{path} is an input; choose another name for the output")
    try:
        _new_draft(path).unlink()
    except OSError as error:
        raise InputError(f"cannot write {path}: {error.strerror}") from error


@contextmanager
def written_whole(path: Path) -> Iterator[Path]:
    """A draft to write, which takes the place of `path` only if the block ends well."""
    path = path.resolve()  # write through a link, and leave the link
    draft = _new_draft(path)
    try:
        if path.exists():
            draft.chmod(path.stat().st_mode)
        yield draft
        draft.replace(path)
    finally:
        draft.unlink(missing_ok=True)


def _new_draft(path: Path) -> Path:
    if path.exists() and not (path.is_file() and os.access(path, os.W_OK)):
        raise PermissionError(13, "it is read-only, or not an ordinary file", str(path))
    draft = path.with_name(f".vexlib-{secrets.token_hex(6)}{path.suffix}")
    draft.touch(exist_ok=False)
    return draft
