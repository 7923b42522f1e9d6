"""Bad input, a machine that refuses, signals and terminals."""

import os
import pty
import resource
import signal
from pathlib import Path

import pytest
from boards import (
    only_on_linux,
    only_on_posix,
    read_until,
    wait_until,
    wait_until_busy,
    write_random_pbm,
)

ENDLESS = ["-n", "1e12", "--engine", "dense", "--threads", 1]


@pytest.fixture
def board(vivace):
    return write_random_pbm("board.pbm", 512, 512)


@pytest.fixture
def terminal(monkeypatch):
    """The end that the test holds, and the end for the program."""
    monkeypatch.setenv("TERM", "xterm")
    ends = pty.openpty()
    yield ends
    for end in ends:
        os.close(end)


def limit(which, amount):
    return {"preexec_fn": lambda: resource.setrlimit(which, (amount, amount))}


def test_bad_input_names_the_place_and_keeps_the_output(vivace):
    Path("board.csv").write_text("0,1,0,0,1\n0,1,0,0,1\n0,1,0,0\n")
    Path("out.csv").write_text("old")
    message = vivace.error("run", "board.csv", "-o", "out.csv")
    assert message.startswith("board.csv:3: ")
    assert "has 4 cells, but row 1 has 5" in message
    assert Path("out.csv").read_text() == "old"


def test_a_pattern_that_does_not_fit_the_size(vivace):
    assert "36x9" in vivace.error("run", "gosper-gun", "--size", "20x20")


@pytest.mark.parametrize(
    "options",
    [
        ["-o", "absent/out.pbm"],
        ["-o", "."],
        ["--checkpoint", "absent/saved.pbm"],
        ["--checkpoint", "."],
        ["-o", "out.json", "--rule", "B0123478/S34678"],
    ],
)
def test_an_unusable_output_is_found_before_the_run(vivace, board, options):
    assert vivace.error("run", board, *ENDLESS, *options).startswith(options[1] + ": ")


@only_on_posix
def test_a_huge_pbm_board_is_not_refused_for_its_size_alone(vivace):
    line = "soup 1e6x1e6 --seed a -o out.pbm"
    message = vivace.error(*line.split(), **limit(resource.RLIMIT_FSIZE, 1000))
    assert message.startswith("out.pbm: cannot write")


@only_on_posix
def test_a_full_disk_keeps_the_old_file(vivace, board):
    Path("out.pbm").write_text("old")
    message = vivace.error("run", board, "-o", "out.pbm", **limit(resource.RLIMIT_FSIZE, 1000))
    assert message.startswith("out.pbm: ")
    assert Path("out.pbm").read_text() == "old"
    assert sorted(file.name for file in Path().iterdir()) == ["board.pbm", "out.pbm"]


@pytest.mark.parametrize("command", ["run", "info"])
@only_on_linux
def test_a_full_stdout(vivace, command):
    with Path("/dev/full").open("w") as full:
        assert vivace.error(command, "glider", stdout=full).startswith("stdout: ")


@pytest.mark.parametrize("line", ["run glider", "info glider -n 1e18 --every 1", "--help"])
def test_a_closed_pipe(vivace, line):
    reader, writer = os.pipe()
    os.close(reader)
    with os.fdopen(writer) as pipe:
        assert vivace.error(*line.split(), stdout=pipe).startswith("stdout: ")


def test_a_board_too_large_for_memory(vivace):
    board = write_random_pbm("board.pbm", 8192, 2048)
    job = ["run", board, "--memory", "1M"]
    assert "memory" in vivace.error(*job, "--rule", "B3/S23:K8192*,2048", "-o", board)
    assert vivace.info(board)["generation"] == 0
    assert "or write PBM" in vivace.error(*job, "-o", "out.rle")


@pytest.mark.parametrize("picture", ["out.png", "out.gif"])
def test_a_picture_too_large_for_memory(vivace, picture):
    line = "render block --area 0,0,8192,8192 --scale 1 --memory 16M -o"
    assert "smaller scale" in vivace.error(*line.split(), picture)


@only_on_linux
def test_identify_keeps_within_memory(vivace):
    board = write_random_pbm("board.pbm", 2048, 2048)
    job = ["identify", board, "--edges", "none", "--limit", 1, "--memory", "32M", "--threads", 1]
    assert vivace.json(*job, "--json", **limit(resource.RLIMIT_DATA, 80 << 20))["kind"] == "unknown"


@only_on_linux
def test_a_system_that_refuses_memory(vivace):
    line = "info glider --size 1e5x1e5 -n 1 --engine dense --memory 100G"
    assert "memory" in vivace.error(*line.split(), **limit(resource.RLIMIT_AS, 300 << 20))


@pytest.mark.parametrize("number", [signal.SIGINT, signal.SIGTERM])
def test_a_signal_keeps_the_old_file(vivace, board, number):
    Path("out.pbm").write_text("old")
    process = vivace.start("run", board, *ENDLESS, "-o", "out.pbm")
    wait_until_busy(process)
    process.send_signal(number)
    assert process.communicate(timeout=60)[1].startswith("interrupted at generation ")
    assert process.returncode == 130
    assert Path("out.pbm").read_text() == "old"
    assert sorted(file.name for file in Path().iterdir()) == ["board.pbm", "out.pbm"]


@pytest.mark.parametrize(
    "line",
    [
        "run board.pbm --to csv",
        "info glider -n 1e18 --every 1",
        "soup 9000 --seed a --to pbm --density 0",
    ],
)
@only_on_linux
def test_a_signal_ends_a_write_that_nobody_reads(vivace, board, line):
    process = vivace.start(*line.split())
    process.stdout.read(1)
    wait_until(lambda: ") S " in Path(f"/proc/{process.pid}/stat").read_text())
    process.terminate()
    assert process.wait(timeout=60) == 130


@only_on_posix
def test_a_terminal_prompts_for_a_paste(vivace, terminal):
    process = vivace.start("run", stdin=terminal[1])
    assert "Paste" in process.stderr.readline()
    os.write(terminal[0], b"[[1,1],\n[1,0]]\n\x04")
    assert "".join(process.communicate(timeout=60)[0].split()) == "[[1,1],[1,1]]"


def test_a_signal_ends_the_prompt(vivace, terminal):
    process = vivace.start("run", stdin=terminal[1])
    process.stderr.readline()
    process.send_signal(signal.SIGINT)
    assert process.wait(timeout=60) == 130


@only_on_posix
def test_a_line_that_the_terminal_cut_is_refused(vivace, terminal):
    process = vivace.start("run", stdin=terminal[1])
    os.write(terminal[0], b"x = 5000, y = 1\n" + b"ob" * 2500 + b"!\n\x04")
    assert "too long for the terminal" in process.communicate(timeout=60)[1]
    assert process.returncode == 1


@only_on_posix
@pytest.mark.parametrize("options", [[], ["-o", "/dev/stdout"]])
def test_binary_never_goes_to_a_terminal(vivace, board, terminal, options):
    assert "binary" in vivace.error("run", board, *options, stdout=terminal[1], status=2)


@only_on_posix
def test_progress_shows_only_on_a_terminal_and_without_quiet(vivace, board, terminal):
    quiet = vivace.start("info", board, *ENDLESS[2:], "-n", "2e12", "--quiet", stderr=terminal[1])
    piped = vivace.start("info", board, *ENDLESS)
    wait_until_busy(quiet)
    wait_until_busy(piped)
    vivace.start("info", board, *ENDLESS, stderr=terminal[1])
    shown = read_until(terminal[0], " left")
    assert "of 1,000,000,000,000 generations (0%), " in shown
    assert "of 2,000" not in shown
    piped.kill()
    assert piped.communicate()[1] == ""
