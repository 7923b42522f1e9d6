"""Runs the real `vivace`, from the folder VIVACE_BIN, in a fresh folder for each test."""

import json
import os
import signal
import subprocess
from pathlib import Path

import pytest
from boards import only_on_posix

BIN = Path(os.environ.get("VIVACE_BIN", Path(__file__).parents[2] / "build/release/bin")).resolve()

# `nohup` and a shell's `&` ignore these, and then so would every program that the tests start.
for number in (signal.SIGINT, signal.SIGHUP):
    signal.signal(number, signal.default_int_handler)


def pytest_collection_modifyitems(items):
    """Wine passes SIGINT on as Ctrl-C. Windows has nothing like these others."""
    others = (signal.SIGTERM, signal.SIGHUP, signal.SIGUSR1)
    for item in items:
        values = item.callspec.params.values() if hasattr(item, "callspec") else ()
        if any(value is number for value in values for number in others):
            item.add_marker(only_on_posix)


class Vivace:
    """`vivace("run", "glider")` gives the finished process, whose output is text by default."""

    path = BIN / "vivace"

    def __init__(self):
        self.started = []

    def command(self, *arguments):
        return [str(word) for word in (self.path, *arguments)]

    def __call__(self, *arguments, status=0, **options):
        """Checks the exit status. Other options are those of `subprocess.run`."""
        defaults = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE, "text": True}
        if "input" not in options:
            defaults["stdin"] = subprocess.DEVNULL
        done = subprocess.run(
            self.command(*arguments), check=False, timeout=60, **(defaults | options)
        )
        assert done.returncode == status, done.stderr
        return done

    def error(self, *arguments, status=1, **options):
        """The message of a command that must fail with one line and no results."""
        done = self(*arguments, status=status, **options)
        assert not done.stdout
        assert done.stderr.count("\n") == 1, done.stderr
        return done.stderr.rstrip("\n")

    def json(self, *arguments, **options):
        return json.loads(self(*arguments, **options).stdout)

    def info(self, *arguments, **options):
        return self.json("info", "--json", *arguments, **options)

    def start(self, *arguments, **options):
        """A running process, which is killed when the test ends."""
        pipes = {"stdin": subprocess.DEVNULL, "stdout": subprocess.PIPE, "stderr": subprocess.PIPE}
        process = subprocess.Popen(self.command(*arguments), **(pipes | {"text": True} | options))
        self.started.append(process)
        return process


@pytest.fixture
def vivace(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    program = Vivace()
    yield program
    for process in program.started:
        with process:
            process.kill()
