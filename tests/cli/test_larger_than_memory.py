"""Boards that stay on disk, because they are larger than `--memory`."""

import json
import resource
import signal
from pathlib import Path

import pytest
from boards import only_on_posix, wait_until, wait_until_busy, write_random_pbm

SMALL = ["--memory", "64K", "--threads", 1]


@pytest.fixture
def board(vivace):
    """Four times that memory, with random padding bits."""
    return write_random_pbm("board.pbm", 1003, 2100)


def files():
    return sorted(file.name for file in Path().iterdir())


@pytest.mark.parametrize(
    ("options", "output"),
    [
        ("-n 0", "out.pbm"),
        ("-n 7", "out.pbm"),
        ("-n 7", "/dev/stdout"),
        ("-n 100 --edges wrap", "out.pbm.gz"),
        ("-n 67 --rule B017/S1", "out.pbm"),
        ("-n 50 --every 20 --edges wrap", "/dev/stdout"),
        ("-n 50 --time-limit 1000", "out.pbm"),
    ],
)
def test_the_output_is_that_of_a_run_in_memory(vivace, board, options, output):
    def written(*more):
        done = vivace("run", board, *options.split(), *more, "-o", output, text=False)
        return done.stdout or Path(output).read_bytes()

    assert written(*SMALL) == written()


def test_info(vivace, board):
    def described(*more):
        lines = vivace("info", board, "-n", 40, "--doubling", "--json", *more).stdout.splitlines()
        return [json.loads(line) | {"seconds": 0, "engine": ""} for line in lines]

    assert described(*SMALL) == described()


def test_the_output_may_be_the_source(vivace, board):
    expected = vivace.info(board, "-n", 50)["digest"]
    vivace("run", board, "-n", 50, *SMALL, "-o", board)
    assert (vivace.info(board)["digest"], files()) == (expected, [board])


def test_a_checkpoint_serves_both_kinds_of_run(vivace, board):
    job = ["run", board, "--edges", "wrap", "-o", "out.pbm"]
    saving = ["--checkpoint", "saved", "--checkpoint-every", 0]
    process = vivace.start(*job, *saving, *SMALL, "-n", "1e9")
    wait_until(Path("saved").exists)
    process.send_signal(signal.SIGINT)
    assert "which is saved" in process.communicate(timeout=60)[1]
    goal = vivace.info("saved")["generation"]
    assert "resuming" in vivace(*job, *saving, "-n", goal + 10).stderr
    assert "resuming" in vivace(*job, *saving, *SMALL, "-n", goal + 50).stderr
    unbroken = vivace.info(board, "--edges", "wrap", "-n", goal + 50)
    assert vivace.info("out.pbm")["digest"] == unbroken["digest"]

    Path("saved").write_bytes(Path("saved").read_bytes()[:-50] + b"U" * 50)
    assert "damaged" in vivace.error("info", "saved", *SMALL)


def test_the_disk_is_checked_first(vivace, board):
    job = ["run", board, *SMALL, "-n", "1e15", "--every", 1, "-o", "out.pbm"]
    assert "of disk, but only" in vivace.error(*job)


@only_on_posix
@pytest.mark.parametrize("generations", [1, 100])
def test_a_failed_write_leaves_the_old_file(vivace, board, generations):
    Path("out.pbm").write_text("old")
    job = ["run", board, *SMALL, "-n", generations, "-o", "out.pbm"]
    limit = (resource.RLIMIT_FSIZE, (9999, 9999))
    assert "cannot write" in vivace.error(*job, preexec_fn=lambda: resource.setrlimit(*limit))
    assert (Path("out.pbm").read_text(), files()) == ("old", [board, "out.pbm"])


@pytest.mark.parametrize("number", [signal.SIGINT, signal.SIGKILL])
def test_a_signal_leaves_the_old_file(vivace, board, number):
    Path("out.pbm").write_text("old")
    process = vivace.start("run", board, *SMALL, "-n", "1e9", "-o", "out.pbm")
    wait_until_busy(process)
    process.send_signal(number)
    assert process.wait(timeout=60) in {130, -signal.SIGKILL}
    wait_until(lambda: files() == [board, "out.pbm"])  # Wine clears up after the process has gone.
    assert Path("out.pbm").read_text() == "old"


def test_a_rule_file_beside_the_board_wins_over_a_built_in_name(vivace):
    table = "n_states:2\nneighborhood:vonNeumann\nsymmetries:none\n1,0,0,0,0,0\n"
    Path("boards").mkdir()
    Path("boards/Coral.rule").write_text(f"@RULE Coral\n@TABLE\n{table}")
    Path("boards/big.pbm").write_bytes(b"P4\n# vivace rule Coral\n4096 4096\n" + bytes(1 << 21))
    done = vivace.start("info", "boards/big.pbm", "--memory", "1M")
    assert "a 4096x4096 board needs" in done.communicate(timeout=30)[1]  # No table runs from disk.
