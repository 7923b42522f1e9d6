"""`--time-limit`, `--memory`, signals, and results that must not be lost."""

import json
import os
import re
import resource
import signal
import subprocess
import tempfile
import time
from functools import partial
from pathlib import Path

import pytest
from boards import (
    only_on_linux,
    only_on_posix,
    skip_if_sanitized,
    wait_until_busy,
    write_random_pbm,
)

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


@only_on_posix
@pytest.mark.parametrize("number", [signal.SIGHUP, signal.SIGINT])
def test_an_ignored_signal_stays_ignored(vivace, board, number):
    job = ["info", board, *ENDLESS]
    process = vivace.start(*job, preexec_fn=lambda: signal.signal(number, signal.SIG_IGN))
    wait_until_busy(process, 0.1)
    process.send_signal(number)
    wait_until_busy(process, 0.25)
    assert process.poll() is None


@pytest.mark.parametrize(
    ("line", "outcome"),
    [
        ("identify board.pbm --limit 5", "refused"),
        ("render board.pbm --frames 3 -o out.gif", "refused"),
        ("info board.pbm -n 1 --edges none", "done"),
        ("run wide.pbm -n 0 -o /dev/null", "done"),
        ("run board.pbm -n 0 --edges none --engine hash --every 1 -o /dev/null", "done"),
        ("run board.pbm -n 8 -o /dev/null", "done"),
    ],
)
@only_on_linux
def test_copies_of_a_board_do_not_add_up_to_more_than_the_memory(vivace, line, outcome):
    side, limit = 25_600, 80
    row = bytes(range(1, 201)) * (side // 1600)
    name = line.split()[1]
    with Path(name).open("wb") as file:
        file.write((f"P4 {side**2} 1\n" if name == "wide.pbm" else f"P4 {side} {side}\n").encode())
        file.writelines(row[y % 199 :] + row[: y % 199] for y in range(side))
    check_keeps_to(vivace, line, limit, outcome)


def check_keeps_to(vivace, line, limit, outcome):
    skip_if_sanitized(vivace)
    process = vivace.start(*line.split(), "--memory", f"{limit}M")
    peak = 0
    while found := re.search(r"VmHWM:\s*(\d+)", Path(f"/proc/{process.pid}/status").read_text()):
        peak = int(found[1]) / 1024
        time.sleep(0.002)
    message = process.communicate(timeout=60)[1]
    assert process.returncode == {"done": 0, "refused": 1}[outcome], message
    assert ("raise --memory" in message) == (outcome == "refused")
    assert peak <= limit * 1.1 + 32


def write_row_of_gliders(name, doublings):
    """A macrocell file, with a glider in every 8 columns."""
    nodes = [f"{4 + i} {i + 1} {i + 1} 0 0" for i in range(doublings)]
    Path(name).write_text("\n".join(["[M2]", "#R B3/S23", ".*$..*$***$", *nodes, ""]))


@pytest.mark.parametrize(
    ("line", "outcome"),
    [
        ("run row.mc -n 0 -o out.lif", "refused"),
        ("run row.mc -n 0 --rule 345/2/4 -o out.rle", "refused"),
        ("info row.mc -n 1 --rule R5,C0,M1,S34..58,B34..45,NM", "refused"),
        ("info row.mc -n 1000", "done"),
    ],
)
@only_on_linux
def test_a_long_row_of_a_quadtree_keeps_to_the_memory(vivace, line, outcome):
    write_row_of_gliders("row.mc", 26)
    check_keeps_to(vivace, line, 50, outcome)


@pytest.mark.parametrize(
    "how",
    [
        "--engine dense",
        "--engine sparse",
        "--edges none",
        "--edges none --engine sparse",
        "--edges none --engine hash",
        "--edges none --engine reference",
        "--rule 345/2/4 --engine dense",
        "--rule 345/2/4 --edges none",
        "--rule 345/2/4 --edges none --engine blocks",
        "--rule 345/2/4 --edges none --engine hash",
    ],
)
def test_a_run_resumes_within_the_least_memory_that_it_ran_in(vivace, how):
    job = ["run", write_random_pbm("board.pbm", 512, 512), *how.split(), "--until", 3]
    for kibibytes in (round(40 * 1.25**step) for step in range(40)):
        Path("saved").unlink(missing_ok=True)
        limited = [*job, "--checkpoint", "saved", "--memory", f"{kibibytes}K", "-o", "out.mc"]
        if (
            subprocess.run(vivace.command(*limited), capture_output=True, check=False).returncode
            == 0
        ):
            break
    digest = vivace.info("out.mc")["digest"]
    assert "resuming from generation 3" in vivace(*limited).stderr
    assert vivace.info("out.mc")["digest"] == digest


def test_a_run_that_outgrows_the_memory_is_saved_without_a_checkpoint(vivace):
    job = "run block --rule B1/S --engine sparse --memory 200K -n 1e6 -o out.rle"
    message = vivace.error(*job.split())
    reached = int(re.search(r"generation (\d+); the result is saved in out.mc", message)[1])
    expected = vivace.info("block", "--rule", "B1/S", "-n", reached)
    assert vivace.info("out.mc")["digest"] == expected["digest"]
    assert not Path("out.rle").exists()


@only_on_linux
def test_the_memory_is_guarded_by_default(vivace):
    skip_if_sanitized(vivace)
    Path("board.pbm").write_bytes(b"P4 32768 32768\n" + b"\x5a" * (1 << 27))
    cap = partial(resource.setrlimit, resource.RLIMIT_DATA, (250 << 20,) * 2)
    job = "render board.pbm --frames 3 --threads 1 -o out.gif"
    assert "the memory limit is 188 MiB" in vivace.error(*job.split(), preexec_fn=cap)


def test_find_answers_ctrl_c_while_it_lists(vivace):
    write_row_of_gliders("row.mc", 21)
    process = vivace.start("find", "glider", "row.mc", stdout=subprocess.DEVNULL)
    wait_until_busy(process, 0.3)
    process.send_signal(signal.SIGINT)
    assert process.wait(60) == 130


def test_the_reference_engine_answers_ctrl_c_within_a_generation(vivace):
    vivace("soup", "1100x1100", "--seed", 1, "--rule", "R500,C0,S1-9,B1-9", "-o", "wide.rle")
    process = vivace.start("info", "wide.rle", "-n", 1, "--engine", "reference")
    wait_until_busy(process, 0.3)
    process.send_signal(signal.SIGINT)
    assert process.wait(60) == 130


def test_reading_an_image_can_be_stopped(vivace):
    Path("a.pgm").write_text("P2 1 1 255 99")
    job = ["run", "a.pgm", "--width", 32_000, "--dither", "-o", "out.pbm"]
    assert "while reading a.pgm" in vivace(*job, "--time-limit", 0.01, status=4).stderr
    process = vivace.start(*job)
    wait_until_busy(process, 0.1)
    process.send_signal(signal.SIGINT)
    assert process.wait(60) == 130
    assert not Path("out.pbm").exists()


def test_a_series_too_long_for_one_array_is_refused_before_it_starts(vivace, board):
    job = ["run", board, "-n", "1e12", "--every", "1e9", "--memory", "8M", "-o", "all.npy"]
    assert "an array of 1,001 generations" in vivace.error(*job)
    assert not Path("all.npy").exists()


def test_a_census_gives_up_a_soup_whose_states_are_too_many_to_list(vivace):
    census = vivace.json("census", "--soups", 1, "--seed", "a", "--rule", "/12/255", "--json")
    assert (census["soups"], census["unsettled"], census["objects"]) == (1, 1, {})


def test_an_interrupted_search_writes_its_finds(vivace):
    job = ["search", "--size", "10x10", "--period", 1, "--count", "all", "-o", "found.rle"]
    process = vivace.start(*job)
    process.stdout.readline()
    process.send_signal(signal.SIGINT)
    process.communicate(timeout=60)
    assert process.returncode == 130
    assert vivace.info("found.rle")["population"] > 0


@pytest.mark.parametrize("mebibytes", [100, 105, 110, 115])
@only_on_linux
def test_a_search_that_the_system_refuses_memory_says_so(vivace, mebibytes):
    skip_if_sanitized(vivace)
    job = "search --size 40x40 --period 5 --threads 1 --memory 2G"
    cap = partial(resource.setrlimit, resource.RLIMIT_AS, (mebibytes << 20,) * 2)
    assert "out of memory" in vivace.error(*job.split(), preexec_fn=cap)


def test_a_search_refuses_a_period_that_it_could_not_stop_in(vivace):
    assert "up to 1,000" in vivace.error("search", "--size", "2x2", "--period", 12000)


def test_a_series_rescues_the_generation_that_its_format_cannot_hold(vivace):
    job = ["run", "gosper-gun", "-n", "1e12", "--every", "1e12", "-o", "series.rle"]
    assert "saved in series.mc" in vivace.error(*job)
    assert vivace.info("series.mc")["generation"] == 10**12


@only_on_posix
def test_results_outlive_a_checkpoint_that_cannot_be_saved(vivace, board):
    small_files = partial(resource.setrlimit, resource.RLIMIT_FSIZE, (200, 200))
    for job in (["run", board, "-n", 3, "--to", "json"], ["census", "--seed", "a", "--soups", 9]):
        done = vivace(*job, "--checkpoint", "saved", status=1, preexec_fn=small_files)
        assert "raise `ulimit -f`" in done.stderr
        assert done.stdout.splitlines()[-1] == vivace(*job).stdout.splitlines()[-1]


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


@only_on_linux
def test_a_file_that_cannot_be_renamed_over_still_gets_the_result(vivace, sticky_folder):
    out = sticky_folder / "out.rle"
    out.write_text("old, and far longer than the result " * 99)
    out.chmod(0o666)
    with vivace.path.open("rb") as program:  # Its folder may be closed to that user.
        through = {"executable": f"/proc/self/fd/{program.fileno()}"}
        vivace("run", "glider", "-o", out, user=65534, pass_fds=[program.fileno()], **through)
    assert out.read_text() == vivace("run", "glider").stdout
    assert list(sticky_folder.iterdir()) == [out]
