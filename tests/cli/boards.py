"""Boards and a plain Life of the tests' own, and ways to watch a running process."""

import os
import random
import re
import select
import sys
import time
from pathlib import Path

import psutil
import pytest

UNDER_WINE = "VIVACE_WINE_BIN" in os.environ
# For signals, links, owners and the host's own programs, which vivace.exe cannot know.
only_on_posix = pytest.mark.skipif(UNDER_WINE, reason="does not apply: it needs POSIX")
# For /dev/full, /proc, and limits on memory, which other systems lack or do not enforce.
only_on_linux = pytest.mark.skipif(
    sys.platform != "linux" or UNDER_WINE, reason="does not apply: it needs Linux"
)


def skip_if_sanitized(vivace):
    if re.search(rb"__[at]san_init", vivace.path.read_bytes()):
        pytest.skip("does not apply: a sanitizer takes over the memory")


def random_matrix(width, height, seed=289):
    source = random.Random(seed)
    return [[source.getrandbits(1) for _ in range(width)] for _ in range(height)]


def write_random_pbm(name, width, height, seed=289):
    source = random.Random(seed)
    with Path(name).open("wb") as file:
        file.write(f"P4\n{width} {height}\n".encode())
        for _ in range(height):
            file.write(source.randbytes((width + 7) // 8))
    return name


def stepped(matrix, generations=1, wrap=False, birth=(3,), survival=(2, 3)):
    height, width = len(matrix), len(matrix[0])

    def cell(x, y):
        return matrix[y % height][x % width] if wrap or (0 <= x < width and 0 <= y < height) else 0

    def fate(x, y):
        around = sum(cell(x + i, y + j) for i in (-1, 0, 1) for j in (-1, 0, 1)) - cell(x, y)
        return int(around in (survival if cell(x, y) else birth))

    for _ in range(generations):
        matrix = [[fate(x, y) for x in range(width)] for y in range(height)]
    return matrix


def wait_until(condition):
    deadline = time.monotonic() + 60
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.005)


def wait_until_busy(process, seconds=0.15):
    """Waits until the process has computed for a while, however loaded the machine is."""

    def is_busy():
        assert process.poll() is None, process.communicate()
        return psutil.Process(process.pid).cpu_times().user >= seconds

    wait_until(is_busy)


def read_until(terminal, wanted):
    """What a pseudo-terminal has shown by the time that `wanted` appears."""
    shown = b""
    while wanted.encode() not in shown:
        assert select.select([terminal], [], [], 60)[0], shown
        shown += os.read(terminal, 4096)
    return shown.decode()
