"""Install the committed library as a user would, outside the checkout, and run it with no network."""

import json
import os
import subprocess
import sys
import venv
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest

ROOT = Path(__file__).resolve().parents[2]
MOST_PACKAGES = 50
MOST_MODEL_BYTES = 40_000_000
UNWANTED = {"torch", "transformers", "jupyter-book", "sphinx", "matplotlib", "libsvm-official", "pooch"}
COMMANDS = {
    "issues -o report.html": "leak",
    "issues --method markov -o issues.json": "leak",
    "expressions -o encoder.csv": "stopped working",
    "expressions --method markov -o markov.jsonl": "stopped working",
    "targets -o encoder.jsonl": "lid",
    "targets --method patterns -o patterns.csv": "lid",
    "lexicon -o words.csv": "great",
    "lexicon --method pmi -o pmi.csv": "term,score,count",
    "train -o model.npz": "markov_format",
}
# It ends the process, so that no library can catch the refusal and carry on.
OFFLINE = """
import os, sys

def refuse(event, arguments):
    if event in ("socket.connect", "socket.sendto", "socket.getaddrinfo", "socket.gethostbyname"):
        print("network use:", arguments, file=sys.stderr, flush=True)
        os._exit(70)

sys.addaudithook(refuse)
"""
# Without its capabilities, root obeys file modes as any user does.
UNPRIVILEGED = ["setpriv", "--bounding-set=-all", "--inh-caps=-all"] if os.geteuid() == 0 else []


def run(*command, **options):
    done = subprocess.run(command, capture_output=True, text=True, timeout=600, **options)
    assert done.returncode == 0, f"{command}\n{done.stdout}\n{done.stderr}"
    return done.stdout


class Installation:
    """A new environment with vexlib in it, and an empty home folder."""

    def __init__(self, folder, source):
        self.folder, self.bin = folder, folder / "env" / "bin"
        venv.create(folder / "env", with_pip=True)
        run(self.bin / "pip", "install", "--only-binary=:all:", source, cwd=folder)
        (folder / "home").mkdir()
        (folder / "sitecustomize.py").write_text(OFFLINE)
        self.env = {"PATH": os.defpath, "HOME": str(folder / "home"), "PYTHONPATH": str(folder)}
        self.package = next(folder.glob("env/lib/*/site-packages/vexlib"))

    def vexlib(self, command, cwd):
        return run(*UNPRIVILEGED, self.bin / "vexlib", *command.split(), "--sample", cwd=cwd, env=self.env)

    def python(self, code):
        command = [*UNPRIVILEGED, self.bin / "python", "-c", code]
        return subprocess.run(command, cwd=self.folder, env=self.env, capture_output=True, text=True)

    def at_once(self, commands, cwd):
        with ThreadPoolExecutor(len(commands)) as pool:
            return list(pool.map(lambda command: self.vexlib(command, cwd), commands))


@pytest.fixture(scope="module", params=["wheel", "git"])
def installed(request, tmp_path_factory):
    folder = tmp_path_factory.mktemp(request.param)
    if request.param == "git":
        return Installation(folder, f"git+{ROOT.as_uri()}")
    run(sys.executable, "-m", "build", "--outdir", folder, ROOT)  # by way of the source archive
    return Installation(folder, next(folder.glob("*.whl")))


def test_it_is_light(installed):
    listed = json.loads(run(installed.bin / "pip", "list", "--format=json"))
    names = {package["name"].lower().replace("_", "-") for package in listed}
    assert len(names) <= MOST_PACKAGES
    assert not names & UNWANTED
    assert sum(path.stat().st_size for path in (installed.package / "models").iterdir()) < MOST_MODEL_BYTES


def test_the_network_is_blocked(installed):
    assert installed.python("import socket; socket.getaddrinfo('127.0.0.1', None)").returncode == 70


def test_processes_start_together_where_nothing_can_be_written(installed, tmp_path):
    run("chmod", "-R", "a-w", installed.folder)
    try:
        for folder in (installed.package / "text", installed.folder / "home"):
            assert "PermissionError" in installed.python(f"open('{folder}/probe', 'w')").stderr
        first, second = installed.at_once(["issues --method markov"] * 2, tmp_path)
    finally:
        run("chmod", "-R", "u+w", installed.folder)
    assert "leak" in first and first == second


def test_every_command_starts_at_once_on_a_cold_installation(installed, tmp_path):
    assert not list(installed.package.rglob("*.nbi")), "an earlier test left compiled code"
    installed.at_once(COMMANDS, tmp_path)
    for command, expected in COMMANDS.items():
        assert expected.encode() in (tmp_path / command.split()[-1]).read_bytes(), command
    # These load the compiled code that the others raced to cache.
    assert "lid" in installed.vexlib("targets --method patterns --lexicon words.csv", tmp_path)
    assert "probability" in installed.vexlib("expressions --model model.npz", tmp_path)


def test_the_first_example_runs(installed):
    done = installed.python("import vexlib; print(vexlib.find_expressions(['It does not charge.']).text[0])")
    assert done.stdout == "It does not charge\n", done.stderr
