"""Advice names only the flags of `vivace-mpi`, and following it works."""

import json
from pathlib import Path

import pytest

ON_READING = json.loads((Path(__file__).parents[1] / "support/advice.json").read_text())


# Ranks take only Life-like rules, on boards.
@pytest.mark.parametrize(
    "case", [c for c in ON_READING if c["value"] in {"Life", "9x9", "rle", "positions"}]
)
def test_advice_on_reading_works(cluster, case):
    Path("a").write_text(case["text"])
    flag = "--" + case["option"].replace("format", "from")
    assert flag in cluster(2, "info", "a", status=1)[1]
    board = [] if flag == "--size" else ["--size", "20x20"]
    assert "population" in cluster(2, "info", "a", flag, case["value"], *board, "--json")[0]


def test_a_flag_that_the_command_lacks_is_left_out(cluster):
    _, errors = cluster(2, "census", "--soups", 1, "--rule", "Zqzqzqzq", status=2)
    assert errors.strip().endswith("; write a rule like B36/S23")
