"""Each call here would take far too long unless it were cut short."""

import os
import signal
import subprocess
import sys
import threading
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import numpy as np
import pytest
from oracle import later, random_cells

import vivace

# It never settles, so there is no cycle to skip.
BOILING = {"rule": "B1357/S02468", "edges": "wrap"}
SOUP = vivace.soup(509, 251, seed="long", **BOILING)
FOR_EVER = 10**15
only_on_posix = pytest.mark.skipif(os.name != "posix", reason="does not apply: it needs POSIX")


class Enough(Exception):
    pass


def enough(done, total):
    raise Enough(done, total)


def press_ctrl_c_during(call):
    """The thread that presses it can only run if the call has released the GIL."""
    # On Windows `kill` ends the process; elsewhere only that wakes a thread from a system call.
    press = signal.raise_signal if os.name == "nt" else lambda number: os.kill(os.getpid(), number)
    timer = threading.Timer(0.1, press, [signal.SIGINT])
    # A shell starts background jobs with the signal ignored.
    before = signal.signal(signal.SIGINT, signal.default_int_handler)
    timer.start()
    try:
        with pytest.raises(KeyboardInterrupt):
            call()
    finally:
        timer.cancel()
        signal.signal(signal.SIGINT, before)


@pytest.mark.parametrize("shape", [(251, 509), (600, 23, 29)])
def test_ctrl_c_leaves_an_array_untouched(shape):
    boards = random_cells(*shape)
    press_ctrl_c_during(lambda: vivace.step(boards, FOR_EVER, **BOILING))
    assert np.array_equal(boards, random_cells(*shape))


def test_ctrl_c_leaves_a_universe_whole():
    universe = vivace.Universe(SOUP)
    press_ctrl_c_during(lambda: universe.advance(FOR_EVER))
    assert universe.generation > 0
    assert universe.snapshot() == SOUP.advanced(universe.generation)


@pytest.mark.parametrize(
    "call",
    [
        lambda: SOUP.advanced(FOR_EVER),
        lambda: SOUP.identify(FOR_EVER),
        lambda: vivace.census(FOR_EVER),
        lambda: vivace.parse("x = 200000000, y = 1\n200000000o!").to_string("life106"),
        lambda: SOUP.render("old.gif", frames=1000, every=FOR_EVER),
    ],
)
def test_ctrl_c_ends_a_call_and_keeps_old_files(call):
    Path("old.gif").write_text("old")
    press_ctrl_c_during(call)
    assert [(file.name, file.read_text()) for file in Path().iterdir()] == [("old.gif", "old")]


@only_on_posix
def test_ctrl_c_ends_the_wait_for_a_pipe():
    reading, writing = os.pipe()
    press_ctrl_c_during(lambda: vivace.read(f"/dev/fd/{reading}"))
    os.write(writing, b"3o!")
    os.close(writing)
    assert vivace.read(f"/dev/fd/{reading}").population == 3
    os.close(reading)


def test_ctrl_c_ends_a_long_save():
    Path("old.gz").write_text("old")
    long_line = vivace.parse("x = 200000000, y = 1\n200000000o!")
    press_ctrl_c_during(lambda: long_line.save("old.gz", format="life106"))
    assert [(file.name, file.read_text()) for file in Path().iterdir()] == [("old.gz", "old")]


def test_progress_can_cancel():
    universe = vivace.Universe(SOUP)
    with pytest.raises(Enough) as caught:
        universe.advance(FOR_EVER, progress=enough)
    done, total = caught.value.args
    assert done <= universe.generation < total == FOR_EVER


def test_a_busy_universe_refuses_a_second_user():
    universe = vivace.Universe(SOUP)
    with ThreadPoolExecutor() as pool:
        for intrude in lambda: universe.population, universe.advance, universe.snapshot:
            with pytest.raises(RuntimeError, match="in use"):
                universe.advance(FOR_EVER, progress=lambda *_, f=intrude: pool.submit(f).result())
    universe.advance()


def test_threads_share_a_pattern():
    cells = random_cells(100, 100)
    pattern = vivace.Pattern(cells)
    with ThreadPoolExecutor(4) as pool:
        for generations, result in enumerate(pool.map(pattern.advanced, range(12))):
            assert np.array_equal(result.to_numpy(), later(cells, generations))


def run_python(code):
    done = subprocess.run([sys.executable, "-c", code], capture_output=True, text=True, timeout=120)
    assert (done.returncode, done.stderr) == (0, "")
    return done.stdout


def test_python_exits_cleanly_while_a_daemon_thread_computes():
    code = """
import threading, time, vivace

class SlowToGo:
    def __del__(self, lock=threading.Lock()):
        lock.acquire()
        lock.acquire(timeout=0.4)  # By now, time.sleep fails on Windows.

lingering = SlowToGo()
threading.Thread(target=vivace.census, args=[10**15], daemon=True).start()
time.sleep(0.1)
print("leaving")
"""
    assert run_python(code) == "leaving\n"


@only_on_posix
def test_forked_workers_after_threaded_work():
    code = """
import multiprocessing, vivace

def work(seed):
    return vivace.soup(2048, seed=seed).advanced(20, threads=2)

here = work(1)
with multiprocessing.get_context("fork").Pool(1) as pool:
    print(pool.map(work, [1]) == [here])
"""
    assert run_python(code) == "True\n"
