"""Bad input, killed ranks and checkpoints."""

import json
import os
import re
import resource
import signal
import time
from pathlib import Path

import psutil
import pytest


def rank_pids(mpirun):
    return sorted(child.pid for child in psutil.Process(mpirun.pid).children())


def saved_generation(cluster):
    return json.loads(cluster.alone("info", "--json", "saved.pbm"))["generation"]


def wait_until(mpirun, condition):
    deadline = time.monotonic() + 60
    while not condition():
        assert mpirun.poll() is None
        assert time.monotonic() < deadline
        time.sleep(0.02)


@pytest.mark.parametrize(
    ("line", "status", "expected"),
    [
        ("run absent.pbm", 1, "absent.pbm: no such file"),
        ("run short.pbm -o out.pbm", 1, "cut short"),
        ("run glider", 1, "cannot split the unbounded plane"),
        ("info board.pbm --rule 345/2/4", 1, "is a Generations rule with 4 states; use vivace"),
        ("info board.pbm --rule B3/S23:K64*,64", 1, ":K64*,64 (64 x 64, Klein bottle)"),
        ("run board.pbm -n 1e12 -o absent/out.pbm", 1, "absent/out.pbm: "),
        ("run glider --size 9999x9999 --memory 1M -o out.pbm", 1, "memory limit is 1"),
        ("run board.pbm -o out.pbm --checkpoint board.pbm", 1, "not a checkpoint"),
        ("census --soups 9 --checkpoint board.pbm", 1, "not a census checkpoint"),
        ("run board.pbm --engine hash", 2, "one of auto or dense"),
    ],
)
def test_bad_input_gives_one_error(cluster, line, status, expected):
    Path("short.pbm").write_bytes(Path(cluster.board(64, 64)).read_bytes()[:-9])
    output, errors = cluster(3, *line.split(), status=status)
    assert (output, errors.count("\n")) == ("", 1), errors
    assert expected in errors
    assert sorted(file.name for file in Path().iterdir()) == ["board.pbm", "short.pbm"]


def test_a_checkpoint_is_checked_as_it_was_saved(cluster):
    cluster.alone("run", cluster.board(64, 64), "--checkpoint", "saved.pbm", "-o", "/dev/null")
    cluster(2, "info", "saved.pbm", "--rule", "B36/S23", "--edges", "wrap")
    content = Path("saved.pbm").read_bytes()
    Path("saved.pbm").write_bytes(content[:-1] + bytes([content[-1] ^ 1]))
    assert "damaged" in cluster(2, "info", "saved.pbm", status=1)[1]


def test_one_rank_with_a_full_disk_keeps_the_old_file(cluster):
    def limit_files():
        resource.setrlimit(resource.RLIMIT_FSIZE, (24 << 20, 24 << 20))

    Path("out.pbm").write_text("old")
    job = ["run", "glider", "--size", "16384x16384", "-n", 0, "-o", "out.pbm"]
    _, errors = cluster(2, *job, status=1, preexec_fn=limit_files)
    assert "out.pbm: rank 1 cannot write" in errors
    assert [(file.name, file.read_text()) for file in Path().iterdir()] == [("out.pbm", "old")]


def test_a_run_survives_killed_ranks_and_resumes_on_any_number(cluster):
    job = ["run", cluster.board(700, 300), "--edges", "wrap", "--rule", "B34/S34"]
    saving = ["--checkpoint", "saved.pbm", "--checkpoint-every", 0, "-o", "out.pbm"]
    cluster.alone(*job, *saving[:2], "-n", 5, "-o", "/dev/null")
    generation = 5
    for ranks, victim, number in [
        (3, 0, signal.SIGKILL),
        (2, 1, signal.SIGKILL),
        (3, 2, signal.SIGTERM),
    ]:
        mpirun = cluster.start(ranks, *job, *saving, "-n", "1e12")
        wait_until(mpirun, lambda last=generation: saved_generation(cluster) > last)
        os.kill(rank_pids(mpirun)[victim], number)
        _, errors = mpirun.communicate(timeout=60)
        assert f"resuming from generation {generation} " in errors
        generation = saved_generation(cluster)
        assert not Path("out.pbm").exists()
    assert mpirun.returncode == 130
    assert f"interrupted at generation {generation}, which is saved" in errors

    cluster(5, *job, *saving, "-n", generation + 33)
    assert not list(Path().glob(".*"))  # No draft or lock of a killed rank is left.
    cluster.alone(*job, "-n", generation + 33, "-o", "unbroken.pbm")
    assert Path("out.pbm").read_bytes() == Path("unbroken.pbm").read_bytes()
    cluster.alone(*job, *saving, "-n", generation + 34)


def test_sigusr1_saves_and_stops(cluster):
    saving = ["--checkpoint", "saved.pbm", "--checkpoint-every", 0.05, "-o", "out.pbm"]
    mpirun = cluster.start(2, "run", cluster.board(200, 100), *saving, "-n", "1e12")
    wait_until(mpirun, Path("saved.pbm").exists)
    second = cluster(2, "run", "board.pbm", *saving, "-n", "1e12", status=1)
    assert "another run is using this checkpoint" in second[1]
    # Debian 12's launcher passes the signal on to no program.
    os.kill(rank_pids(mpirun)[1] if cluster.is_open_mpi_4() else mpirun.pid, signal.SIGUSR1)
    _, errors = mpirun.communicate(timeout=60)
    assert f"interrupted at generation {saved_generation(cluster)}, which is saved" in errors


def test_all_ranks_stop_together_at_the_time_limit(cluster):
    job = ["run", cluster.board(200, 100), "--edges", "wrap"]
    _, errors = cluster(3, *job, "-n", "1e12", "--time-limit", 0.3, "-o", "out.pbm", status=4)
    reached = re.search(r"--time-limit at generation (\d+)", errors)[1]
    cluster.alone(*job, "-n", reached, "-o", "alone.pbm")
    assert Path("out.pbm").read_bytes() == Path("alone.pbm").read_bytes()


def test_an_interrupted_census_resumes_on_another_number(cluster):
    job = ["census", "--seed", "k", "--json"]
    saving = ["--checkpoint", "saved", "--checkpoint-every", 0]
    mpirun = cluster.start(3, *job, *saving, "--soups", "1e12")
    wait_until(mpirun, Path("saved").exists)
    os.kill(rank_pids(mpirun)[1], signal.SIGTERM)
    mpirun.communicate(timeout=60)
    assert mpirun.returncode == 130

    soups = int(re.search(r"^soups (\d+)", Path("saved").read_text(), re.MULTILINE)[1]) + 20
    resumed = json.loads(cluster(2, *job, *saving, "--soups", soups)[0])
    assert resumed["objects"] == json.loads(cluster.alone(*job, "--soups", soups))["objects"]
