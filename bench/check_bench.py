"""How long a student waits for `vivace check` to pass a right solution."""

import json
import shutil
import tempfile
from pathlib import Path

from harness import ROOT, VIVACE, Command, race, require

# What compiling the solution takes anyway, with the includes that LeetCode implies.
PLAIN_PROGRAM = """#include <bits/stdc++.h>
using namespace std;
#include "right.cpp"
int main() { vector<vector<int>> board{{1}}; Solution().gameOfLife(board); }
"""


def report(folder: Path, language: str, baseline: list[Command], allowed: float | None) -> None:
    solution = folder / f"right.{language}"
    shutil.copy(ROOT / f"tests/cli/solutions/{solution.name}.txt", solution)
    check, *others = race([[VIVACE, "check", solution, "--json"], *baseline])
    result = json.loads(check.stdout)
    require(result["verdict"] == "right", solution.name)
    line = f"check {solution.name}: {result['boards']} boards in {check.wall_seconds:.2f} s"
    if allowed is not None:
        compiling = sum(other.wall_seconds for other in others)
        line += f", where compiling it takes {compiling:.2f}" if others else ""
        verdict = "met" if check.wall_seconds < compiling + allowed else "MISSED"
        line += f" (target under {'that plus ' if others else ''}{allowed:g} s: {verdict})"
    print(line)


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as temporary:
        place = Path(temporary)
        (place / "plain.cpp").write_text(PLAIN_PROGRAM)
        report(place, "py", [], allowed=2)
        report(place, "cpp", [["g++", "-std=c++20", place / "plain.cpp", "-o", place / "plain"]], 1)
        report(place, "java", [], allowed=None)
        report(place, "js", [], allowed=None)
