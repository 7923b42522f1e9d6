"""`vivace check`, on solutions as students write and paste them. tests/teach has the diagnoses."""

import json
import os
import shutil
import signal
import subprocess
import sys
from pathlib import Path

import psutil
import pytest
from boards import only_on_linux, only_on_posix, stepped, wait_until
from solving import changed, right_solution


@pytest.fixture
def check(vivace, tmp_path, monkeypatch):
    """Judges a text, and sees that nothing is left on disk."""
    scratch = tmp_path / "scratch"
    scratch.mkdir()
    monkeypatch.setenv("TMPDIR", str(scratch))

    def judge(name, text, *options, status=5):
        Path(name).write_bytes(text if isinstance(text, bytes) else text.encode())
        before = sorted(tmp_path.rglob("*"))
        report = vivace.json("check", "--json", *options, name, status=status)
        assert sorted(tmp_path.rglob("*")) == before
        assert (report["verdict"] == "right") == (status == 0)
        return report

    return judge


def python(*changes):
    return changed(right_solution("py"), *changes)


def is_running(number):
    try:
        return psutil.Process(int(number)).status() != psutil.STATUS_ZOMBIE
    except psutil.NoSuchProcess:
        return False


PASTES = {
    "py": lambda text: (
        "import sys\n"
        + changed(text, ("live = 0", "print(board[i]); live = len(deque())"))
        + "board = eval(input())\nSolution().gameOfLife(board)\n"
    ),
    "js": lambda text: (
        "import assert from 'node:assert';\nexport "
        + changed(text, ("let live", "console.log(board); process.stdout.write('[[1]]'); let live"))
        + "assert.equal(1, 2);\n"
    ),
    "java": lambda text: (
        "package com.example;\nimport java.util.List;\n"
        + changed(
            text,
            ("class Solution", "public class Life"),
            ("int m =", "System.out.print(new Pair<>(1, new HashMap<>()).getKey()); int m ="),
        )
    ),
    "cpp": lambda text: (
        "#include <bits/stdc++.h>\n// class Old { void gameOfLife(int);\n"
        + changed(text, ("int m =", 'cout << set<int>{}.size(); printf("[[1]]"); int m ='))
        + "int main() { for (;;) {} }\n"
    ),
}


@pytest.mark.parametrize("language", PASTES)
def test_a_right_solution_passes_however_it_was_pasted(check, language):
    """With prints, a main of its own, a fence, a web page's spaces and Windows's line ends."""
    text = f"```{language}\n{PASTES[language](right_solution(language))}```"
    saved = text.replace("    ", "\xa0   ").replace("\n", "\r\n").encode("utf-16")
    report = check("my solution.txt", saved, status=0)
    assert report == {"verdict": "right", "boards": report["boards"], "mistake": None}
    assert report["boards"] > 5000


@pytest.mark.parametrize(
    "text",
    [
        "    def gameOfLife(self, board):\n        self.flip(board)\n"
        "    def flip(self, board):\n        board[0][0] = 1\n",
        "def game_of_life(board):\n    flip(board)\ndef flip(board):\n    board[0][0] = 1\n",
        "def next_state(board):\n    board[0][0] = True\n",
        "class Solution(object):\n    def go(self, b):\n        for i in xrange(1): b[i][0] = 1\n",
    ],
)
def test_a_python_solution_is_found_in_any_wrapping(check, text):
    assert check("s.py", text)["got"] == [[1]]


def test_a_failure_is_shown_with_its_reason(vivace):
    text = python(("live == 2 and board[i][j] == 1", "live == 2 and board[i][j] == 1 and n > 1"))
    assert vivace("check", "-", input=text, status=5).stdout == (
        "wrong on this board of 3 rows and 1 column, the smallest found\n\n"
        "board    expected    got\n"
        "1        0            0\n"
        "1        1           [0]\n"
        "1        0            0\n\n"
        "board[1][0] is alive with 2 live neighbours, so it survives: expected 1, got 0\n\n"
        "Hint: It failed only on boards of a single row or a single column.\n\n"
        "To try it yourself: [[1],[1],[1]]\n"
    )


COPYING = [
    ("m, n = len", "new = [[0] * len(row) for row in board]\n        m, n = len"),
    ("board[i][j] += 2", "new[i][j] = 1"),
]


@pytest.mark.parametrize(
    ("changes", "mistake"),
    [
        ([*COPYING, ("board[i][j] >>= 1", "pass\n        return new")], "not_in_place"),
        ([*COPYING, ("board[i][j] >>= 1", "board = new")], "not_in_place"),
        ([*COPYING, ("board[i][j] >>= 1", "pass")], None),
        (
            [
                *COPYING,
                ("board[i][j] >>= 1", "board[i][j] = new[i][j]"),
                ("[[0] * len(row) for row in board]", "[[0] * len(board[0])] * len(board)"),
            ],
            "shared_rows",
        ),
        ([("y >= 0 and ", ""), ("x >= 0 and ", "")], "wraps"),
        ([("m, n = len", "n, m = len")], "transposed"),
        ([(">>= 1", "/= 2")], None),
        ([("live = 0", "live = seen.pop() if seen else 0"), ("j, m, n):", "j, m, n, seen=[]):"),
          ("return live", "seen.append(live)\n        return live")], "inconsistent"),
    ],
)  # fmt: skip
def test_pythons_own_mistakes(check, changes, mistake):
    report = check("s.py", python(*changes))
    assert report["mistake"] == mistake
    assert report["expected"] == stepped(report["board"])


def test_the_last_pass_that_is_advised_fits_the_codes(check):
    two_bits = python(("board[i][j] >>= 1", "pass"))
    assert "`cell >>= 1`" in check("s.py", two_bits)["hint"]
    others = python(("board[i][j] >>= 1", "board[i][j] = [0, 2, 3, 1][board[i][j]]"))
    assert check("s.py", others)["hint"].endswith("0 or 1: 2 into 0, 3 into 1.")


def test_a_variant_is_judged_by_its_own_rule_and_edges(check):
    text = python(
        ("live == 3", "live == 3 or live == 6 and not board[i][j]"),
        ("y >= 0 and y < m and x >= 0 and x < n and ", ""),
        ("board[y][x]", "board[y % m][x % n]"),
    )
    check("s.py", text, "--rule", "HighLife", "--edges", "wrap", status=0)
    report = check("s.py", text, "--edges", "wrap")
    assert (report["mistake"], report["rule"]) == ("other_rule", "B36/S23")
    assert check("s.py", right_solution("py"), "--edges", "wrap")["mistake"] == "wrong_edges"


def test_a_crash_and_a_loop_come_with_the_smallest_board(check):
    report = check("s.py", python(("return live", "return live + 0 // (live - 4)")))
    assert (report["verdict"], sum(map(sum, report["board"]))) == ("crashed", 4)
    assert len(report["board"]) * len(report["board"][0]) == 6
    assert report["message"].endswith("zero\ns.py:19: return live + 0 // (live - 4)")
    text = python(("live = 0", "live = 0\n        while n > 10: pass"))
    report = check("s.py", text, "--time-limit", "1")
    assert (report["verdict"], report["board"]) == ("timed out", [[0] * 11])


@only_on_posix
def test_cpp_that_reads_out_of_bounds_is_caught_though_it_answers_rightly(check):
    peek = "volatile int past = board[i].data()[j + 1]; int live"
    text = changed(right_solution("cpp"), ("int live", peek))
    report = check("s.cpp", text)
    assert (report["verdict"], report["board"]) == ("crashed", [[0]])
    assert report["message"].startswith("it reads or writes out of bounds")
    assert "s.cpp:7: volatile" in report["message"]


@only_on_posix
def test_cpp_that_takes_a_copy(check):
    text = "void gameOfLife(vector<vector<int>> board) { board[0][0] = 0; }"
    assert check("s.cpp", text)["mistake"] == "not_in_place"


@only_on_posix
def test_javascript_with_its_bounds_swapped(check):
    text = changed(right_solution("js"), ("m = board.length, n =", "n = board.length, m ="))
    assert check("s.js", text)["mistake"] == "transposed"


@only_on_posix
@pytest.mark.parametrize(
    ("changes", "mistake"),
    [([("x >= 0 && x < n && ", "")], "wrong_edges"), ([("live = 0", "live")], None)],
)
def test_javascript_whose_count_is_nan(check, changes, mistake):
    report = check("s.js", changed(right_solution("js"), ("& 1", "% 2"), *changes))
    assert report["mistake"] == mistake
    assert "NaN" in report["hint"]


@pytest.mark.parametrize(
    ("line", "verdict", "start"),
    [
        ("board[0] = [0] * 10**6", "wrong", "The board must keep its size"),
        ("raise ValueError('x' * 10**7)", "crashed", "ValueError: xxx"),
    ],
)
def test_a_huge_answer_is_not_taken_for_silence(check, line, verdict, start):
    text = f"def gameOfLife(board):\n    if board == [[0]]: {line}\n"
    report = check("s.py", text, "--time-limit", 30)
    assert report["verdict"] == verdict
    assert report["message"].startswith(start)


@only_on_posix
def test_a_fork_does_not_answer_too(check):
    text = "import os\ndef gameOfLife(board):\n    if board == [[0]] and os.fork(): os.wait()\n"
    report = check("s.py", text + "    board[0][0] = 0 if len(board[0]) == 1 else 7\n")
    assert (report["board"], report["got"]) == ([[0, 0]], [[7, 0]])


@only_on_linux
@pytest.mark.parametrize(
    ("limit", "language", "status", "words"),
    [
        ("-f 20", "cpp", 1, "raise `ulimit -f`"),
        ("-v 2000000", "cpp", 0, "AddressSanitizer is missing or cannot start"),
        ("-v 200000", "java", 1, "ulimit -v"),
        ("-v 200000", "js", 1, "could not be started"),
    ],
)
def test_a_limit_of_the_machine_is_not_the_solutions_fault(vivace, limit, language, status, words):
    Path(f"s.{language}").write_text(right_solution(language))

    def limited(*arguments):
        shell = ["sh", "-c", f'ulimit -c 0; ulimit {limit}; exec "$@"', "sh"]
        command = shell + vivace.command(*arguments)
        return subprocess.run(command, capture_output=True, text=True, check=False, timeout=60)

    if limited("--version").returncode != 0:
        pytest.skip("does not apply: a sanitizer needs far more addresses")
    done = limited("check", f"s.{language}")
    assert (done.returncode, words in done.stdout + done.stderr) == (status, True), done


@pytest.mark.parametrize("language", PASTES)
def test_a_compilers_error_names_the_users_line(check, language):
    lines = right_solution(language).splitlines()
    lines[3] += " )"
    report = check(f"mine.{language}", "\n".join(lines))
    assert (report["verdict"], report["boards"]) == ("does not compile", 0)
    assert f"mine.{language}:4:" in report["message"]
    assert "board" not in report


def test_what_a_solution_says_stays_text(vivace):
    text = "def gameOfLife(board): raise ValueError('\\x1b[2J')"
    assert "ValueError: \\x1b[2J" in vivace("check", "-", input=text, status=5).stdout


PROGRAM = """
import json, os, sys
from boards import stepped
lines = sys.stdin.readlines()
out = os.fdopen(1, "w", buffering=1 << 20)
for line in lines:
    board = json.loads(line)
    print("thinking", board[0], file=out)
    {}
    print(stepped(board), file=out)
"""


@only_on_posix
@pytest.mark.parametrize(
    ("line", "verdict", "board"),
    [
        ("pass", "right", None),
        ("if board == [[1, 0, 1], [0, 1, 1]]: os._exit(3)", "crashed", [[1, 0, 1], [0, 1, 1]]),
        ("while board == [[1, 1]]: pass", "timed out", [[1, 1]]),
        ("if board == [[0], [1]]: continue", "wrong", [[0], [1]]),
        ("print(board, file=out)", "wrong", [[0]]),
    ],
)
def test_a_command_that_holds_its_answers_back(vivace, line, verdict, board):
    command = ["--", sys.executable, "-B", "-c", PROGRAM.format(line)]
    limit = 1 if verdict == "timed out" else 30
    report = vivace.json(
        *["check", "--json", "--time-limit", limit, *command],
        status=0 if verdict == "right" else 5,
        env=os.environ | {"PYTHONPATH": str(Path(__file__).parent)},
    )
    assert (report["verdict"], report.get("board")) == (verdict, board)


@only_on_posix
@pytest.mark.parametrize("ending", [None, signal.SIGINT, signal.SIGKILL])
def test_nothing_is_left_running_or_on_disk(vivace, tmp_path, ending):
    scratch, numbers = tmp_path / "scratch", tmp_path / "numbers"
    scratch.mkdir()
    Path("s.py").write_text(
        "import os, subprocess\n"
        "def gameOfLife(board):\n"
        "    open('notes', 'w')\n"
        "    child = subprocess.Popen(['sleep', '600'])\n"
        f"    with open({str(numbers)!r}, 'w') as file: print(os.getpid(), child.pid, file=file)\n"
        "    while True: print('still here')\n"
    )
    limit = 60 if ending else 1
    process = vivace.start(
        "check", "s.py", "--time-limit", limit, env=os.environ | {"TMPDIR": str(scratch)}
    )
    wait_until(lambda: numbers.exists() and numbers.read_text())
    if ending:
        process.send_signal(ending)
    assert process.wait(60) == {None: 5, signal.SIGINT: 130, signal.SIGKILL: -9}[ending]
    wait_until(lambda: not any(map(is_running, numbers.read_text().split())))
    wait_until(lambda: not any(scratch.iterdir()))


def test_our_own_failures_are_not_the_solutions(vivace):
    Path("s.java").write_text("class Solution {}")
    Path("s.go").write_text("package main")
    assert "install a JDK" in vivace.error("check", "s.java", env={"PATH": "/nowhere"})
    assert "-- COMMAND" in vivace.error("check", "s.go")
    assert "-- COMMAND" in vivace.error("check", shutil.which("true"))
    assert "missing.py" in vivace.error("check", "missing.py")
    assert "no program" in vivace.error("check", "--", "./missing")
    assert "put -- before" in vivace.error("check", "ruby", "s.rb", status=2)
    assert "FILE" in vivace.error("check", status=2)
    for rule in ("345/2/4", "B03/S23", "B3/S23:T4,4"):
        assert "--rule" in vivace.error("check", "s.java", "--rule", rule, status=2)


@pytest.mark.parametrize("edges", ["dead", "wrap"])
def test_cases_are_right_different_and_catch_the_classics_first(vivace, edges):
    lines = vivace("check", "--cases", 200, "--edges", edges).stdout.splitlines()
    assert len(set(lines)) == 200
    assert vivace("check", "--cases", 5, "--edges", edges).stdout.splitlines() == lines[:5]
    cases = [json.loads(line) for line in lines]
    wrap = edges == "wrap"
    assert all(case["expected"] == stepped(case["board"], wrap=wrap) for case in cases)

    def is_caught(**mistake):
        return any(
            stepped(case["board"], **{"wrap": wrap} | mistake) != case["expected"]
            for case in cases[:3]
        )

    assert is_caught(wrap=not wrap)
    for count in range(9):
        assert is_caught(birth={3} ^ {count}), count
        assert is_caught(survival={2, 3} ^ {count}), count
    shapes = [(len(case["board"]), len(case["board"][0])) for case in cases]
    assert max(map(max, shapes)) == 25
    assert {(rows > columns, min(rows, columns) == 1) for rows, columns in shapes[:4]} == {
        (is_tall, is_thin) for is_tall in (False, True) for is_thin in (False, True)
    }
