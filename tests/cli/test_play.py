"""`vivace play`, in a tmux of the test's own: keys go in, and the screen is read back as cells."""

import os
import re
import shlex
import signal
import subprocess

import pytest
from boards import only_on_posix, wait_until
from sets import GLIDER, R_PENTOMINO, as_rle, at_origin, corner, evolve

pytestmark = only_on_posix

BRAILLE_DOTS = [(0, 0), (0, 1), (0, 2), (1, 0), (1, 1), (1, 2), (0, 3), (1, 3)]


class Terminal:
    def __init__(self, vivace, folder):
        self.vivace = vivace
        self.folder = folder

    def tmux(self, *words):
        command = ["tmux", "-u", "-f", os.devnull, "-S", "tmux.socket", *map(str, words)]
        return subprocess.check_output(command, cwd=self.folder, encoding="utf-8")

    def play(self, *options, piped="", environment="", ready="generation"):
        """Afterwards, prints the status and whether `stty` is as it was."""
        (self.folder / "source").write_text(piped)
        program = shlex.join(self.vivace.command("play", *options))
        script = f"""
            unset NO_COLOR; export TERM=xterm-256color LC_ALL=C.UTF-8 {environment}
            echo before; modes=$(stty -g)
            sh -c 'echo $$ > pid; exec "$@"' sh {program} < source
            echo "status $?"; [ "$modes" = "$(stty -g)" ] && echo restored; sleep 60"""
        self.tmux("new-session", "-d", "-x", 90, "-y", 24, "sh", "-c", script)
        self.wait_for(ready)

    def screen(self, *options):
        return self.tmux("capture-pane", "-p", *options)

    def press(self, *keys):
        self.tmux("send-keys", "--", *keys)

    def wait_until(self, condition):
        try:
            wait_until(condition)
        finally:
            print(self.screen())  # Shown if the test fails.

    def wait_for(self, pattern):
        self.wait_until(lambda: re.search(pattern, self.screen()))

    def dots(self):
        found = set()
        for row, line in enumerate(self.screen().splitlines()):
            for column, glyph in enumerate(line):
                found |= {(column, 2 * row + y) for y in (0, 1) if glyph in ("▀█", "▄█")[y]}
                bits = ord(glyph) - 0x2800 if "\u2800" <= glyph <= "\u28ff" else 0
                for bit, (x, y) in enumerate(BRAILLE_DOTS):
                    if bits >> bit & 1:
                        found.add((2 * column + x, 4 * row + y))
        return found

    def wait_for_cells(self, cells):
        self.wait_until(lambda: (dots := self.dots()) and at_origin(dots) == at_origin(cells))


@pytest.fixture
def terminal(vivace, tmp_path):
    session = Terminal(vivace, tmp_path)
    yield session
    session.tmux("kill-server")


def test_steps_zooms_and_resets_showing_the_true_cells(terminal):
    terminal.play("--paused", piped=as_rle(R_PENTOMINO), ready="zoom 2:1")
    terminal.press("-")
    terminal.wait_for_cells(R_PENTOMINO)
    terminal.press("n", "n", "n")
    terminal.wait_for("generation 3 ")
    terminal.wait_for_cells(evolve(R_PENTOMINO, 3))

    terminal.press("-", *"]]]]]]", "n")
    terminal.wait_for(r"2\^5/frame  generation 35 ")
    terminal.wait_for_cells(evolve(R_PENTOMINO, 35))
    assert re.search("[\u2801-\u28ff]", terminal.screen())
    terminal.press("b")
    terminal.wait_for("[▀▄█]")
    terminal.press("r")
    terminal.wait_for("generation 0  population 5 ")


def test_pans_fits_and_follows_a_resize(terminal):
    terminal.play("glider", "--paused", environment="LINES=24 COLUMNS=80", ready="q quit")
    left, top = corner(terminal.dots())

    def wait_for_corner(x, y):
        terminal.wait_until(lambda: (dots := terminal.dots()) and corner(dots) == (x, y))

    terminal.press("Right", "k")
    wait_for_corner(left - 10, top + 4)
    terminal.press("f")
    wait_for_corner(left, top)
    terminal.tmux("resize-window", "-x", 3, "-y", 2)
    terminal.tmux("resize-window", "-x", 130, "-y", 44)
    wait_for_corner(left + 20, top + 20)
    terminal.wait_until(lambda: "q quit" in terminal.screen().splitlines()[43])


def test_plays_at_once_and_pauses(terminal):
    terminal.play("blinker", ready="playing 15/s  generation [1-9]")
    terminal.press("Space")
    terminal.wait_for("paused")


def test_a_huge_step_can_be_watched_and_stopped(terminal):
    terminal.play("glider", "--paused", "--engine", "reference", "--size", "20", "--edges", "wrap")
    terminal.press(*"]" * 60, "n")
    terminal.wait_for("step 0%")
    terminal.press("-")
    terminal.wait_for("step 0%.*zoom 1:1")
    terminal.press("Space")
    terminal.wait_for("paused.*population 5 ")


@pytest.mark.parametrize(("environment", "coloured"), [("", True), ("NO_COLOR=1", False)])
def test_honours_no_color(terminal, environment, coloured):
    terminal.play("glider", "--paused", environment=environment, ready="q quit")
    assert bool(re.search(r"\x1b\[(\d+;)*3[0-8][;m]", terminal.screen("-e"))) == coloured


def test_an_ascii_locale_gets_ascii(terminal):
    terminal.play("[[1,1],[1,1]]", "--paused", environment="LC_ALL=C", ready=r"\|8888\|")
    assert terminal.screen().isascii()


def test_a_name_stays_text(terminal):
    name = "a\x1b[2Jb.rle"
    (terminal.folder / name).write_text(as_rle(GLIDER))
    terminal.play(name, ready=re.escape(r"a\x1b[2Jb.rle"))


@pytest.mark.parametrize(
    "ending", ["q", signal.SIGINT, signal.SIGTERM, signal.SIGHUP, signal.SIGQUIT]
)
def test_every_exit_restores_the_terminal(terminal, ending):
    terminal.play("glider")
    assert terminal.tmux("display", "-p", "#{alternate_on} #{cursor_flag}") == "1 0\n"
    if ending == "q":
        terminal.press("q")
    else:
        pid = int((terminal.folder / "pid").read_text())
        os.kill(pid, ending)
    terminal.wait_for(f"(?s)before.*status {0 if ending == 'q' else 130}\nrestored")
    assert terminal.tmux("display", "-p", "#{alternate_on} #{cursor_flag}") == "0 1\n"


def test_ctrl_z_hands_the_terminal_to_the_shell(terminal):
    terminal.tmux("new-session", "-d", "-x", 90, "-y", 24, "bash", "--norc")
    terminal.press(shlex.join(terminal.vivace.command("play", "glider", "--paused")), "Enter")
    terminal.wait_for("generation 0 ")
    terminal.press("C-z")
    terminal.wait_for("Stopped")
    assert terminal.tmux("display", "-p", "#{alternate_on} #{cursor_flag}") == "0 1\n"
    terminal.press("fg", "Enter")
    terminal.wait_for("generation 0 ")
    terminal.press("n")
    terminal.wait_for("generation 1 ")


def test_says_so_on_a_terminal_that_cannot_draw(terminal):
    terminal.play("glider", environment="TERM=dumb", ready="set TERM.*\nstatus 1\nrestored")


def test_says_so_without_a_terminal(vivace):
    assert "needs a terminal" in vivace.error("play", "glider")


def test_shows_states_in_their_rules_colours(terminal):
    terminal.play("--paused", piped="x = 3, y = 1, rule = /2/3\nA.B!")
    terminal.wait_until(lambda: "38;5;226m" in terminal.screen("-e"))
    assert "38;5;196m" in terminal.screen("-e")
