"""Runs `vivace-mpi` on this machine, and `vivace` to compare it with."""

import functools
import os
import random
import re
import subprocess
from pathlib import Path

import pytest

BIN = Path(os.environ.get("VIVACE_BIN", Path(__file__).parents[2] / "build/release/bin")).resolve()

# Ranks talk over shared memory or loopback TCP, whatever networks the machine has.
MPIRUN = """mpirun --allow-run-as-root --oversubscribe --bind-to none
    --mca pml ob1 --mca osc sm --mca mpi_yield_when_idle 1 --mca btl_tcp_if_include lo"""
# These hush and hurry Open MPI 4. Version 5 has none of them.
OLD_OPTIONS = "--quiet --mca odls_base_sigkill_timeout 0 --mca oob_tcp_if_include lo"


def without_remarks(errors):
    """What the ranks said. The launcher puts its own remarks between lines of dashes.

    Its libevent may also warn of a rank's socket that closed first.
    """
    remark = r"^-{70,}\n.*?^-{70,}\n|^\[warn\] Epoll [^\n]*\n"
    return re.sub(remark, "", errors, flags=re.DOTALL | re.MULTILINE)


class Cluster:
    def __init__(self):
        self.started = []

    @staticmethod
    @functools.cache
    def is_open_mpi_4():
        return "(Open MPI) 4." in subprocess.check_output(["mpirun", "--version"], text=True)

    def start(self, ranks, *arguments, transport="vader", **options):
        words = [
            *MPIRUN.split(),
            *(OLD_OPTIONS.split() if self.is_open_mpi_4() else []),
            "--mca",
            "btl",
            f"self,{transport}",
            "-n",
            ranks,
            BIN / "vivace-mpi",
        ]
        pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "stderr": subprocess.PIPE}
        process = subprocess.Popen(map(str, [*words, *arguments]), text=True, **pipes, **options)
        self.started.append(process)
        return process

    def __call__(self, ranks, *arguments, status=0, stdin="", **options):
        """Checks the exit status, and gives stdout and stderr."""
        process = self.start(ranks, *arguments, **options)
        output, errors = process.communicate(stdin, timeout=60)
        assert process.returncode == status, errors
        return output, without_remarks(errors)

    @staticmethod
    def alone(*arguments):
        """What the ordinary program prints."""
        return subprocess.check_output(map(str, [BIN / "vivace", *arguments]), text=True)

    @staticmethod
    def board(width, height):
        """A random board, whose padding bits are random too."""
        raster = random.Random(289).randbytes((width + 7) // 8 * height)
        Path("board.pbm").write_bytes(f"P4\n# a soup\n{width} {height}\n".encode() + raster)
        return "board.pbm"


@pytest.fixture
def cluster(tmp_path, monkeypatch):
    if not (BIN / "vivace-mpi").exists():
        pytest.skip("vivace-mpi is not built")
    monkeypatch.chdir(tmp_path)
    machines = Cluster()
    yield machines
    for process in machines.started:
        with process:
            process.terminate()
