"""What is special to Windows. These run in Python for Windows, on the installed wheel."""

import ctypes
import json
import os
import re
import subprocess
import sys
import sysconfig
import threading
import time
from pathlib import Path
from urllib.parse import urlparse
from urllib.request import url2pathname

import pytest

import vivace

COMMAND = Path(sysconfig.get_path("scripts"), "vivace.exe")
NAME = "Жизнь 生命 🙂"
GLIDER = vivace.parse("glider")
FALLING = (
    "@RULE Fall\n@TABLE\nn_states:2\nneighborhood:vonNeumann\nsymmetries:none\n010001\n100000\n"
)
FOR_EVER = ["run", "glider", "--size", "99", "--edges", "wrap", "--engine", "dense", "-n", "1e15"]


@pytest.fixture(autouse=True)
def fresh_folder(tmp_path, monkeypatch):
    (tmp_path / NAME).mkdir()
    monkeypatch.chdir(tmp_path / NAME)


def run(*words, status=0, input=b""):
    done = subprocess.run([COMMAND, *words], input=input, capture_output=True, timeout=120)
    assert done.returncode == status, done.stderr
    return done


def population(*words):
    return json.loads(run("info", "--json", *words).stdout)["population"]


@pytest.fixture
def start():
    started = []

    def start_one(*words):
        pipes = dict.fromkeys(("stdin", "stdout", "stderr"), subprocess.PIPE)
        started.append(subprocess.Popen([COMMAND, *words], **pipes))
        return started[-1]

    yield start_one
    for process in started:
        with process:
            process.kill()


def wait_until(condition):
    deadline = time.monotonic() + 60
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.02)


def test_names_in_any_script_with_drives_and_backslashes():
    Path("é").mkdir()
    whole = Path(f"é\\{NAME}.rle").absolute()
    assert whole.drive
    run("run", "glider", "-n", "4", "-o", whole)
    assert os.listdir("é") == [whole.name]
    assert vivace.read(whole) == GLIDER.advanced(4)
    GLIDER.advanced(8).save(whole)
    for name in (f".\\é\\{whole.name}", whole.as_posix(), f"\\\\?\\{whole}"):
        assert vivace.parse(run("run", name, "-n", "0").stdout) == GLIDER.advanced(8)
    assert f"did you mean '{whole}'" in run("run", f"{whole}x", status=1).stderr.decode()


def test_semicolons_in_vivace_path(monkeypatch):
    GLIDER.save("mine.rle")
    Path("Fall.rule").write_text(FALLING)
    monkeypatch.setenv("VIVACE_PATH", f"C:\\missing;;{Path.cwd()}")
    monkeypatch.chdir("..")
    assert population("mine") == 5
    assert population("[[1]]", "--rule", "Fall", "--edges", "none", "-n", "3") == 1
    assert GLIDER.replace(rule="Fall").rule == "Fall"


def test_gollys_folders(monkeypatch):
    golly = Path("Downloads/golly-4.3-win-64bit/golly-4.3-win-64bit/Patterns/Life")
    golly.mkdir(parents=True)
    GLIDER.save(golly / "supplied.rle")
    Path("Golly/Rules").mkdir(parents=True)
    Path("Golly/Rules/Fall.rule").write_text(FALLING)
    monkeypatch.setenv("USERPROFILE", str(Path.cwd()))
    monkeypatch.setenv("APPDATA", str(Path.cwd()))
    assert population("supplied", "--rule", "Fall") == 5


def test_pipes_are_binary():
    raster = b"\r\n\x1a\n\r\0\n\n"
    assert run("run", "-n", "0", input=b"P4 8 8\n" + raster).stdout.endswith(b"8 8\n" + raster)


def test_nul_is_no_file():
    run("run", "glider", "-o", "NUL")
    assert os.listdir() == []


def test_a_file_that_another_program_holds_is_kept_and_so_is_the_result():
    Path("a.rle").write_text("old")
    with open("a.rle"):
        message = run("run", "glider", "-n", "4", "-o", "a.rle", status=1).stderr.decode()
    assert "a.rle: cannot write: another program has it open" in message
    assert Path("a.rle").read_text() == "old"
    assert vivace.read(message.partition("saved in ")[2].strip()) == GLIDER.advanced(4)


def test_a_file_that_is_held_for_a_moment_is_replaced():
    Path("a.rle").write_text("old")
    threading.Timer(0.2, open("a.rle").close).start()  # noqa: SIM115
    GLIDER.save("a.rle")
    assert (vivace.read("a.rle"), os.listdir()) == (GLIDER, ["a.rle"])


def test_a_file_is_known_under_another_spelling():
    Path("two.rle").write_text(GLIDER.to_string() * 2)
    assert b"would lose" in run("run", "two.rle", "-o", ".\\TWO.RLE", status=1).stderr
    redirected = f'"{COMMAND}" run -o two.rle < two.rle'
    assert (
        b"would lose"
        in subprocess.run(redirected, shell=True, input=b"", capture_output=True).stderr
    )
    assert Path("two.rle").read_text() == GLIDER.to_string() * 2


def send_console_event(process, event):
    """As a console does: by a new thread in the process."""
    kernel = ctypes.WinDLL("kernel32")
    routine = ctypes.cast(ctypes.WinDLL("kernelbase").CtrlRoutine, ctypes.c_void_p)
    handle, word = ctypes.c_void_p(process._handle), ctypes.c_size_t
    assert kernel.CreateRemoteThread(handle, None, word(0), routine, word(event), 0, None)


@pytest.mark.parametrize("event", [0, 1, 2], ids=["Ctrl-C", "Ctrl-Break", "closing"])
def test_the_console_s_events_save_the_checkpoint(start, event):
    process = start(*FOR_EVER, "--checkpoint", "saved")
    wait_until(Path(".saved.lock").exists)
    time.sleep(0.5)
    send_console_event(process, event)
    message = process.communicate(timeout=60)[1].decode()
    generation = re.match(r"interrupted at generation (\d+), which is saved in saved", message)[1]
    assert (process.returncode, os.listdir()) == (130, ["saved"])
    assert vivace.read("saved").generation == int(generation) > 0


def test_view_opens_a_browser_and_keeps_its_port(start, monkeypatch):
    Path("browser.py").write_text("import sys; open('opened', 'w').write(sys.argv[1])")
    Path("browser.cmd").write_text("@python browser.py %1")
    monkeypatch.setenv("BROWSER", ".\\browser")
    address = re.search(r"http://\S+", start("view").stdout.readline().decode())[0]
    wait_until(lambda: Path("opened").exists() and Path("opened").read_text())
    assert address in Path(url2pathname(urlparse(Path("opened").read_text()).path)).read_text()
    assert b"cannot listen" in run("view", "--port", str(urlparse(address).port), status=1).stderr


@pytest.mark.parametrize(
    ("body", "verdict"),
    [
        ("vivace.step(board)", "right"),
        ("vivace.step(board, edges='wrap')", "wrong"),
        ("import os; os._exit(3)", "crashed"),
        ("while True: pass", "timed out"),
    ],
)
def test_check_judges_a_file_and_leaves_nothing(monkeypatch, body, verdict):
    Path("work").mkdir()
    monkeypatch.setenv("TMPDIR", str(Path("work").absolute()))
    Path("solution.py").write_text(f"import vivace\ndef gameOfLife(board):\n    {body}\n")
    done = run("check", "solution.py", "--json", status=0 if verdict == "right" else 5)
    assert (json.loads(done.stdout)["verdict"], os.listdir("work")) == (verdict, [])


def test_check_passes_a_command_its_words_unchanged():
    words = ["", "a b", 'say "hi"', "ends\\", "in \\", '\\"', "%PATH% & ^", NAME]
    code = f"""import json, sys, vivace
assert sys.argv[1:] == {words!r}
for line in sys.stdin:
    vivace.step(board := json.loads(line))
    print(board)"""
    run("check", "--", sys.executable, "-c", code, *words)


def test_a_killed_check_takes_its_child_and_its_folder_along(start, monkeypatch):
    Path("work").mkdir()
    monkeypatch.setenv("TMPDIR", str(Path("work").absolute()))
    Path("solution.py").write_text("held = open('held', 'w')\ndef gameOfLife(b):\n  while 1: pass")
    process = start("check", "solution.py", "--time-limit", "99")
    wait_until(lambda: list(Path().glob("work/*/held")))
    process.kill()
    wait_until(lambda: not os.listdir("work"))


@pytest.mark.parametrize("quote", ["'", '"'])
def test_a_pattern_in_quotes_in_cmd(quote):
    line = f'"{COMMAND}" info {quote}bo$2bo$3o!{quote} -n "10^30" --json'
    done = subprocess.run(line, shell=True, input=b"", capture_output=True, timeout=120)
    info = json.loads(done.stdout)
    assert (info["population"], info["generation"]) == (5, 10**30)
