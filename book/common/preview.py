"""Execute and build some pages, strictly, in a folder of their own. Links to other pages will warn."""

import argparse
import shutil
import subprocess
import sys
from pathlib import Path

import yaml

ROOT = Path(__file__).resolve().parents[2]
FRONT_PAGE = "# Preview\n\n```{claims}\n```\n\n```{run-times}\n```\n\n```{bibliography}\n```\n"


def preview(folder: Path, pages: list[Path]) -> int:
    """Copy the book into `folder` with a contents of just `pages`, and build it there."""
    # The appendices include the cards of the data and the models.
    for name in ("book", "data/labels", "data/written", "vexlib/models"):
        shutil.copytree(ROOT / name, folder / name, dirs_exist_ok=True)
    shutil.copy(ROOT / "_config.yml", folder)
    (folder / "book" / "preview.md").write_text(FRONT_PAGE)
    chapters = [{"file": page.resolve().relative_to(ROOT).with_suffix("").as_posix()} for page in pages]
    toc = {"format": "jb-book", "root": "book/preview", "chapters": chapters}
    (folder / "_toc.yml").write_text(yaml.safe_dump(toc))
    return build(folder)


def build(folder: Path) -> int:
    command = shutil.which("jupyter-book", path=Path(sys.executable).parent) or "jupyter-book"
    return subprocess.call([command, "build", str(folder), "--all", "-W", "-n", "--keep-going", "-q"])


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path, help="outside the checkout; the site goes in its _build/html")
    parser.add_argument("pages", type=Path, nargs="+")
    sys.exit(preview(**vars(parser.parse_args())))
