"""Mutates a right solution at every operator and bound. `check` must catch each mutant, but for
those that are shown here to be right."""

import os
import re
import shutil
import sys
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest
from boards import only_on_posix, stepped
from solving import TOOLS, right_solution

pytestmark = only_on_posix

SLIPS = {
    **{"<": "<=", "<=": "<", ">=": ">", "==": ">=", "!=": "==", "+": "-", "-": "+", "&": "|"},
    **{"&&": "||", "||": "&&", "and": "or", "or": "and", "++": "+= 2", "+=": "|=", ">>=": "&="},
    **{"0": "1", "1": "2", "2": "3", "3": "4", "m": "n", "n": "m"},
}
TOKEN = re.compile(r">>=|[<>=!+]=|&&|\|\||\+\+|[-+<&]|\b\w+\b")
# Declarations, where nothing is computed.
UNMUTATED = re.compile(r"def |gameOfLife|board\.(size|length)|len\(board")

RIGHT = {
    "board[i][j] >= 1)": "the cell has not been visited yet, so it is 0 or 1",
    "board[i][j] |= 2": "nor is its bit 1 set yet",
}
RIGHT_IN = {"js": {"x <= n": "past the end of a row is undefined, and undefined & 1 is 0"}}


def mutants_of(text):
    """Each as (the changed line, the whole text)."""
    lines = text.splitlines(keepends=True)
    for number, line in enumerate(lines):
        for token in () if UNMUTATED.search(line) else TOKEN.finditer(line):
            if token[0] in SLIPS:
                new = line[: token.start()] + SLIPS[token[0]] + line[token.end() :]
                yield new.strip(), "".join([*lines[:number], new, *lines[number + 1 :]])


def all_in_one(language, texts):
    """One source, in which the environment's MUTANT picks a text's class."""
    classes = "".join(text.replace("Solution", f"Mutant{n}") for n, text in enumerate(texts))
    if language == "cpp":
        head = "struct Solution { void gameOfLife(vector<vector<int>>& board) {"
        choice, call = 'atoi(getenv("MUTANT"))', "Mutant{}().gameOfLife(board)"
    else:
        head = "class Solution { void gameOfLife(int[][] board) {"
        choice, call = (
            'Integer.parseInt(System.getenv("MUTANT"))',
            "new Mutant{}().gameOfLife(board)",
        )
    cases = "".join(f"case {n}: {call.format(n)}; break;\n" for n in range(len(texts)))
    classes = re.sub(r"\s+", " ", classes)
    return f"{classes}{head} switch ({choice}) {{ {cases} }} }} }};"


def remember_compiler(name, tools):
    """Puts a compiler in `tools` that does the real one's work once, and then links to that."""
    built = tools / "built"
    (tools / name).write_text(
        f'#!/bin/sh\n[ -d "{built}" ] && exec cp -ln "{built}"/* .\n'
        f'"{shutil.which(name)}" "$@" && mkdir "{built}" && cp -n *.class *.exe "{built}"\n'
        f'[ -d "{built}" ]\n'
    )
    (tools / name).chmod(0o755)


@pytest.mark.parametrize("language", TOOLS)
def test_each_mutant_is_caught_or_is_right(vivace, tmp_path, language):
    lines, texts = zip(*mutants_of(right_solution(language)), strict=True)
    assert len(texts) > 40
    tools = tmp_path / "tools"
    tools.mkdir()
    (tools / "python3").symlink_to(sys.executable)
    if language in ("cpp", "java"):
        remember_compiler(TOOLS[language], tools)
        texts = [all_in_one(language, texts)] * len(texts)
    setting = os.environ | {"PATH": f"{tools}:{os.environ['PATH']}", "TMPDIR": str(tmp_path)}

    def judge(number):
        name = Path(f"{number}.{language}")
        name.write_text(texts[number])
        is_right = any(part in lines[number] for part in RIGHT | RIGHT_IN.get(language, {}))
        report = vivace.json(
            *["check", name, "--json", "--time-limit", 30],
            env=setting | {"MUTANT": str(number)},
            status=0 if is_right else 5,
        )
        if not is_right:
            assert report["verdict"] in ("wrong", "crashed"), (lines[number], report)
            assert report["expected"] == stepped(report["board"]) != report.get("got")

    judge(0)  # Which compiles them all.
    with ThreadPoolExecutor(min(os.cpu_count(), 4)) as pool:
        list(pool.map(judge, range(1, len(texts))))
