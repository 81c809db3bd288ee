"""Run the manual's examples in a real shell, away from the checkout."""

import atexit
import os
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

from vexlib.cli import SAMPLE


def enter_scratch_folder() -> None:
    """Work in a temporary folder that holds the sample as `reviews.csv`."""
    folder = tempfile.mkdtemp()
    atexit.register(shutil.rmtree, folder)
    os.chdir(folder)
    shutil.copy(SAMPLE, "reviews.csv")


def shell(*commands: str, code: int = 0) -> None:
    """Show each command and what it prints. Any exit code but `code` fails the page."""
    env = os.environ | {"PATH": f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}"}
    env.pop("FORCE_COLOR", None)  # set by the notebook's kernel
    for command in commands:
        done = subprocess.run(command, shell=True, env=env, capture_output=True, encoding="utf-8")
        if done.returncode != code:
            raise RuntimeError(f"`{command}` ended with {done.returncode}: {done.stderr}")
        print(f"$ {command}\n{done.stdout}{done.stderr}", end="")
