"""vivace.exe beside the program for Linux. `./dev test windows` adds these to the other tests."""

import os
import re
import shlex
import subprocess
from pathlib import Path

import pytest
from boards import write_random_pbm
from conftest import Vivace
from test_play import terminal  # noqa: F401

BUILD = Path(__file__).parents[2] / "build"


@pytest.fixture
def linux(vivace):
    program = Vivace()
    program.path = Path(os.environ["VIVACE_LINUX_BIN"], "vivace")
    write_random_pbm("board.pbm", 515, 300)
    return program


@pytest.mark.parametrize("file", ["bin/vivace.exe", "_core.pyd"])
def test_it_needs_only_what_windows_has(file):
    command = [
        BUILD / "windows-tools/bin/x86_64-w64-mingw32-objdump",
        "-p",
        BUILD / "windows" / file,
    ]
    names = re.findall(r"dll name: (\S+)\.dll", subprocess.check_output(command, text=True).lower())
    others = {name for name in names if not name.startswith("api-ms-win-crt-")}
    assert {"kernel32"} <= others <= {"kernel32", "advapi32", "ws2_32", "mswsock", "python3"}


@pytest.mark.parametrize(
    "job",
    [
        *(
            f"run board.pbm -n 40 --engine {engine} --edges {edges} --rule {rule} --threads 3"
            for engine, edges in [("dense", "wrap"), ("sparse", "none"), ("hash", "none")]
            for rule in ("B3/S23", "B2-a3i/S12k")
        ),
        "run board.pbm -n 40 --engine dense --rule 345/2/4 --to rle",
        "run board.pbm -n 40 --engine blocks --rule 345/2/4 --to rle",
        "run board.pbm -n 40 --synchrony 0.9 --noise 0.01 --seed 1",
        "run board.pbm -n 3 --engine reference",
        "run board.pbm -n 9 --rule R5,C0,M1,S34..58,B34..45,NM --to rle",
        "run gosper-gun -n 10^40 --to mc",
        "soup 99x70 --seed same --density 0.3",
        "census --seed same --soups 60",
        "identify gosper-gun --json",
        "objects gosper-gun",
        "explain glider",
        "check --cases 200",
        "parent glider --threads 1",
        "search --period 2 --size 4x4 --threads 1",
    ],
)
def test_it_prints_what_linux_does(vivace, linux, job):
    assert vivace(*job.split(), text=False).stdout == linux(*job.split(), text=False).stdout != b""


@pytest.mark.parametrize("name", ["a.rle", "a.mc.gz", "a.pbm", "a.npy", "a.csv", "a.png", "a.gif"])
def test_it_writes_what_linux_does(vivace, linux, name):
    command = "render" if name.endswith(("png", "gif")) else "run"
    vivace(command, "board.pbm", "-n", 5, "-o", f"windows-{name}")
    linux(command, "board.pbm", "-n", 5, "-o", name)
    assert Path(f"windows-{name}").read_bytes() == Path(name).read_bytes()


@pytest.mark.parametrize(
    "job",
    [
        "run board.pbm --edges wrap --to pbm -n",
        "run acorn --to rle -n",
        "census --seed same --soups",
    ],
)
def test_checkpoints_pass_both_ways(vivace, linux, job):
    for program, goal in [(linux, 20), (vivace, 40), (linux, 60), (vivace, 80)]:
        done = program(*job.split(), goal, "--checkpoint", "saved", text=False)
        assert (b"resuming" in done.stderr) == (goal > 20)
    assert done.stdout == linux(*job.split(), 80, text=False).stdout


def start_in(terminal, *words):  # noqa: F811
    script = f"{shlex.join(terminal.vivace.command(*words))}; echo status $?; sleep 60"
    terminal.tmux("new-session", "-d", "-x", 100, "-y", 14, "sh", "-c", script)


def test_a_pattern_can_be_pasted(terminal):  # noqa: F811
    """Wine's console keeps Ctrl-Z to itself."""
    start_in(terminal, "info")
    terminal.wait_for("Ctrl-Z")
    terminal.press("bo$2bo$3o!", "Enter", "C-d", "Enter")
    terminal.wait_for("(?s)population +5.*status 0")


def test_play_takes_keys(terminal):  # noqa: F811
    """Wine's console does not follow escape sequences, so the picture cannot be judged."""
    start_in(terminal, "play", "glider", "--paused")
    terminal.wait_for("generation 0 ")
    terminal.press("n", "Left", "Enter")
    terminal.wait_for("generation 2 ")
    terminal.press("q")
    terminal.wait_for("status 0")
