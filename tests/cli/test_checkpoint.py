"""`vivace run --checkpoint`."""

import random
import re
import signal
import time
from pathlib import Path

import pytest
from boards import wait_until, wait_until_busy, write_random_pbm


def state(info):
    return [info[key] for key in ("rule", "generation", "population", "bounds", "digest")]


def saved_version():
    file = Path("saved")
    return file.exists() and file.stat().st_mtime_ns


@pytest.fixture
def board(vivace):
    return write_random_pbm("board.pbm", 515, 300)


@pytest.mark.parametrize(
    ("options", "format_"),
    [
        (["--engine", "dense", "--edges", "wrap"], "pbm"),
        (["--engine", "dense", "--rule", "B017/S1"], "pbm"),
        (["--engine", "sparse", "--edges", "none", "--rule", "B34/S34"], "mc"),
    ],
)
def test_kill_9_at_random_moments_loses_nothing(vivace, board, options, format_):
    job = ["run", board, *options, "--threads", 1, "--to", format_]
    saving = ["--checkpoint", "saved", "--checkpoint-every", 0]
    moments = random.Random(289)
    reached = [0]
    for _ in range(4):
        before = saved_version()
        process = vivace.start(*job, *saving, "-n", "1e12", "-o", "never")
        wait_until(lambda before=before: saved_version() != before)
        time.sleep(moments.uniform(0, 0.04))
        process.kill()
        process.wait()
        reached.append(vivace.info("saved")["generation"])
        assert reached[-1] > reached[-2]
    assert vivace.info("saved")["format"] == format_
    assert not Path("never").exists()

    goal = ["-n", reached[-1] + 101]
    resumed = vivace(*job, *saving, *goal, "-o", "resumed")
    assert f"resuming from generation {reached[-1]} " in resumed.stderr
    vivace(*job, *goal, "-o", "unbroken")
    assert state(vivace.info("resumed")) == state(vivace.info("unbroken"))
    assert b"checkpoint" not in Path("resumed").read_bytes()


@pytest.mark.parametrize(
    ("number", "options"),
    [
        (signal.SIGINT, ["--engine", "dense"]),
        (signal.SIGTERM, ["--engine", "hash", "--edges", "none", "--rule", "B34/S34"]),
    ],
)
def test_a_signal_saves(vivace, board, number, options):
    process = vivace.start("run", board, *options, "-n", "2^40", "--checkpoint", "saved")
    wait_until_busy(process)
    process.send_signal(number)
    output, message = process.communicate(timeout=60)
    assert (process.returncode, output) == (130, "")
    generation = re.match(r"interrupted at generation (\d+), which is saved in saved", message)[1]
    unbroken = vivace.info(board, *options[2:], "-n", generation)
    assert state(vivace.info("saved")) == state(unbroken)


def test_running_out_of_memory_saves(vivace):
    job = [write_random_pbm("seed.pbm", 64, 64), "--edges", "none", "--rule", "B2/S"]
    limits = ["--engine", "sparse", "--memory", "1M"]
    message = vivace.error("run", *job, *limits, "-n", "1e9", "--checkpoint", "saved")
    generation = re.search(r"memory.*generation ([1-9]\d*) is saved in saved", message)[1]
    assert state(vivace.info("saved")) == state(vivace.info(*job, "-n", generation))


def test_a_finished_job_repeats_at_once_and_can_go_further(vivace):
    job = ["run", "acorn", "--checkpoint", "saved"]
    first = vivace(*job, "-n", 100)
    assert first.stdout == vivace("run", "acorn", "-n", 100).stdout
    again = vivace(*job, "-n", 100)
    assert (again.stdout, "generation 100" in again.stderr) == (first.stdout, True)
    assert vivace.info(input=vivace(*job, "-n", 5206).stdout)["population"] == 633


def test_a_checkpoint_is_a_source(vivace):
    vivace("run", "acorn", "-n", 100, "--checkpoint", "saved")
    assert vivace.info("saved", "--until", 5206)["population"] == 633
    assert "checkpoint" not in vivace("run", "saved").stdout


def test_a_checkpoint_that_is_its_own_source_still_belongs_to_its_job(vivace):
    vivace("run", "acorn", "-n", 100, "--checkpoint", "saved")
    assert "--until" in vivace.error("run", "saved", "-n", 5, "--checkpoint", "saved", status=2)
    vivace("run", "saved", "--until", 200, "--checkpoint", "saved")
    assert "generation 200" in vivace("run", "acorn", "-n", 300, "--checkpoint", "saved").stderr


@pytest.mark.parametrize(
    ("job", "cause"),
    [
        ("glider -n 200", "another pattern"),
        ("acorn -n 200 --rule B36/S23", "under B3/S23 and not B36/S23"),
        ("acorn -n 200 --size 99x99", "under B3/S23 and not B3/S23:P99,99"),
        ("acorn -n 99", "past the goal"),
        ("saved --until 200 --rule B36/S23", "another job"),
    ],
)
def test_another_job_s_checkpoint_is_refused_and_kept(vivace, job, cause):
    vivace("run", "acorn", "-n", 100, "--checkpoint", "saved")
    before = Path("saved").read_bytes()
    assert cause in vivace.error("run", *job.split(), "--checkpoint", "saved")
    assert Path("saved").read_bytes() == before


@pytest.mark.parametrize("content", ["Dear diary,\n", "x = 3, y = 1\n3o!\n"])
def test_another_file_is_refused_and_kept(vivace, content):
    Path("saved").write_text(content)
    for source in ("glider", "saved"):
        assert vivace.error("run", source, "--checkpoint", "saved").startswith("saved")
    assert Path("saved").read_text() == content


def test_a_truncated_checkpoint_is_refused(vivace):
    job = ["run", "acorn", "-n", 1000, "--checkpoint", "saved"]
    vivace(*job)
    Path("saved").write_text("".join(Path("saved").read_text().splitlines(keepends=True)[:-3]))
    assert "damaged" in vivace.error(*job)
    assert "damaged" in vivace("run", "saved", "--until", 2000, status=1).stderr


@pytest.mark.parametrize(
    "edit", [("#G 100", "#G 96"), ("B3/S23", "B3/S27"), ("#R B3/S23", "#R B3/S23:T999,999")]
)
def test_a_checkpoint_with_another_generation_rule_or_grid_is_refused(vivace, edit):
    job = ["run", "glider", "-n", 100, "--checkpoint", "saved"]
    vivace(*job)
    Path("saved").write_text(Path("saved").read_text().replace(*edit))
    assert "damaged" in vivace.error(*job)
    assert "remove its 'vivace-checkpoint' comment" in vivace.error("info", "saved")


def test_an_empty_file_may_become_a_checkpoint(vivace):
    Path("saved").touch()
    vivace("run", "glider", "-n", 4, "--checkpoint", "saved")
    assert vivace.info("saved")["generation"] == 4


@pytest.mark.parametrize(
    ("size", "name", "format_"),
    [("64x64", "saved", "pbm"), ("64x64", "saved.mc", "mc"), ("1e6x1e6", "saved.pbm", "mc")],
)
def test_the_format_suits_the_board(vivace, size, name, format_):
    vivace("run", "glider", "--size", size, "--checkpoint", name)
    assert vivace.info(name)["format"] == format_


@pytest.mark.parametrize(
    "job",
    [
        ["run", "glider", "--size", 9, "--edges", "wrap", "--engine", "dense", "-n", "1e15"],
        ["census", "--seed", "k", "--threads", 1, "--soups", "1e12"],
    ],
)
def test_two_runs_cannot_share_a_checkpoint(vivace, job):
    first = vivace.start(*job, "--checkpoint", "saved", "--checkpoint-every", 0)
    wait_until(saved_version)
    Path("link").symlink_to("saved")
    for name in ("saved", "link"):
        assert "another run is using this checkpoint" in vivace.error(*job, "--checkpoint", name)
    first.kill()
    first.wait()
    after = vivace(*job, "--checkpoint", "saved", "--time-limit", 0.01, status=4)
    assert "resuming" in after.stderr
    assert not list(Path().glob(".*.lock"))
