"""`--time-limit`, `--memory`, signals, and results that must not be lost."""

import json
import os
import re
import signal
import subprocess
import tempfile
import time
from pathlib import Path

import pytest
from boards import wait_until_busy, write_random_pbm

ENDLESS = ["-n", "1e12", "--engine", "dense", "--threads", 1]


@pytest.fixture
def board(vivace):
    return write_random_pbm("board.pbm", 256, 256)


def stopped_at(done):
    return int(re.match(r"stopped by --time-limit at generation (\d+)", done.stderr)[1])


def test_run_writes_what_it_reached_in_the_time(vivace, board):
    done = vivace("run", board, *ENDLESS, "--time-limit", 0.05, "-o", "out.pbm", status=4)
    reached = vivace.info("out.pbm")
    assert reached["generation"] == stopped_at(done)
    assert reached["digest"] == vivace.info(board, "-n", stopped_at(done))["digest"]


def test_the_time_limit_saves_the_checkpoint(vivace, board):
    job = ["run", board, *ENDLESS, "--time-limit", 0.05, "--checkpoint", "saved", "-o", "out.pbm"]
    assert stopped_at(vivace(*job, status=4)) == vivace.info("saved")["generation"]


@pytest.mark.parametrize("series", [[], ["--doubling"], ["--every", 1]])
def test_info_ends_with_what_it_reached(vivace, board, series):
    done = vivace("info", board, *ENDLESS, *series, "--time-limit", 0.05, "--json", status=4)
    generations = [json.loads(line)["generation"] for line in done.stdout.splitlines()]
    assert generations == sorted(set(generations))
    assert generations[-1] == stopped_at(done)


def test_a_time_limit_that_is_not_reached_changes_nothing(vivace):
    assert vivace.info("acorn", "-n", 5206, "--time-limit", 1000)["population"] == 633
    assert "counts seconds" in vivace.error("info", "acorn", "--time-limit", "5m", status=2)


@pytest.mark.parametrize("number", [signal.SIGHUP, signal.SIGUSR1])
def test_other_signals_save_and_stop(vivace, board, number):
    process = vivace.start("run", board, *ENDLESS, "--checkpoint", "saved", "-o", "out.pbm")
    wait_until_busy(process)
    process.send_signal(number)
    assert "which is saved in saved" in process.communicate(timeout=60)[1]
    assert process.returncode == 130


@pytest.mark.parametrize("number", [signal.SIGHUP, signal.SIGINT])
def test_an_ignored_signal_stays_ignored(vivace, board, number):
    job = ["info", board, *ENDLESS]
    process = vivace.start(*job, preexec_fn=lambda: signal.signal(number, signal.SIG_IGN))
    wait_until_busy(process, 0.1)
    process.send_signal(number)
    wait_until_busy(process, 0.25)
    assert process.poll() is None


@pytest.mark.parametrize(
    "line",
    [
        "identify board.pbm --limit 5",
        "render board.pbm --frames 3 -o out.gif",
        "info board.pbm -n 1 --edges none",
        "run wide.pbm -n 0 -o /dev/null",
        "run board.pbm -n 0 --edges none --engine hash --every 1 -o /dev/null",
    ],
)
def test_copies_of_a_board_do_not_add_up_to_more_than_the_memory(vivace, line):
    if re.search(rb"__[at]san_init", vivace.path.read_bytes()):
        pytest.skip("does not apply: a sanitizer takes most of the memory")
    side, limit = 25_600, 80
    row = bytes(range(1, 201)) * (side // 1600)
    name = line.split()[1]
    with Path(name).open("wb") as file:
        file.write((f"P4 {side**2} 1\n" if name == "wide.pbm" else f"P4 {side} {side}\n").encode())
        file.writelines(row[y % 199 :] + row[: y % 199] for y in range(side))
    process = vivace.start(*line.split(), "--memory", f"{limit}M")
    peak = 0
    while found := re.search(r"VmHWM:\s*(\d+)", Path(f"/proc/{process.pid}/status").read_text()):
        peak = int(found[1]) / 1024
        time.sleep(0.002)
    message = process.communicate(timeout=60)[1]
    assert process.returncode == 0 or "raise --memory" in message
    assert peak <= limit * 1.1 + 32


def test_a_bare_number_of_bytes_gets_a_hint(vivace):
    done = subprocess.run(
        vivace.command("info", "glider", "--memory", 2048), capture_output=True, check=False
    )
    assert b"write --memory 2048M" in done.stderr


@pytest.fixture
def sticky_folder():
    """Where the user `nobody` may write to root's files, but not replace them."""
    if os.geteuid() != 0:
        pytest.skip("does not apply: only root can make another user's file")
    with tempfile.TemporaryDirectory(dir="/tmp") as name:
        Path(name).chmod(0o1777)
        yield Path(name)


def test_a_file_that_cannot_be_renamed_over_still_gets_the_result(vivace, sticky_folder):
    out = sticky_folder / "out.rle"
    out.write_text("old, and far longer than the result " * 99)
    out.chmod(0o666)
    with vivace.path.open("rb") as program:  # Its folder may be closed to that user.
        through = {"executable": f"/proc/self/fd/{program.fileno()}"}
        vivace("run", "glider", "-o", out, user=65534, pass_fds=[program.fileno()], **through)
    assert out.read_text() == vivace("run", "glider").stdout
    assert list(sticky_folder.iterdir()) == [out]
