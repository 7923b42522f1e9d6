"""Advice names only what its reader has, and following it works. tests/viewer has the page."""

import json
import re
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[2]
ON_READING = json.loads((ROOT / "tests/support/advice.json").read_text())
TWISTED = "x = 3, y = 3, rule = B3/S23:K9*,9\nbo$2bo$3o!"
FILLING = "R1,C3,M0,S1..2,B0..1,NM"


@pytest.fixture(params=ON_READING, ids=lambda case: f"{case['option']}={case['value']}")
def unreadable(request, vivace):
    """The flag and value that mend the file `a`."""
    Path("a").write_text(request.param["text"])
    Path("kept").mkdir()
    Path("kept/Zqzqzqzq.rule").write_text(
        "@RULE Zqzqzqzq\n@TABLE\nn_states:2\nneighborhood:Moore\nsymmetries:none\n1000000000\n"
    )
    return "--" + request.param["option"].replace("format", "from"), request.param["value"]


def test_advice_on_reading_works(vivace, unreadable):
    flag, value = unreadable
    assert re.search(rf"; .*{flag}\b", vivace.error("info", "a"))
    assert vivace.info("a", flag, value)["population"] > 0


@pytest.mark.parametrize(
    ("command", "advice", "remedy", "status"),
    [
        (f"run glider --rule {FILLING}", "height with --size", "--size 9x9", 1),
        ("run glider --edges wrap", "height with --size", "--size 9x9", 2),
        ("find glider twisted", "set --edges to none", "--edges none", 1),
        ("explain glider --size 999x999", "pick one with --cell", "--cell 1,1", 1),
        (
            "info glider --size 9999x9999 -n 9 --engine dense --memory 4M",
            "raise --memory",
            "--memory 1G",
            1,
        ),
        (
            "info glider --size 9999x9999 -n 9 --engine dense --memory 4M",
            "set --engine to sparse",
            "--engine sparse",
            1,
        ),
    ],
)
def test_advice_on_a_job_works(vivace, command, advice, remedy, status):
    Path("twisted").write_text(TWISTED)
    words = command.split()
    assert advice in vivace.error(*words, status=status)
    flag, value = remedy.split()
    if flag in words:
        words[words.index(flag) + 1] = value
    else:
        words += [flag, value]
    vivace(*words)


def test_a_command_is_not_advised_a_flag_that_it_lacks(vivace):
    unknown = ("--rule", "Zqzqzqzq")
    assert "with --rules, or write" in vivace.error("run", "glider", *unknown, status=2)
    for command in (
        ["census", "--soups", 1],
        ["search", "--size", 3, "--period", 1],
        ["check", "--cases", 1],
    ):
        assert "--rules" not in vivace(*command, "--help").stdout
        assert vivace.error(*command, *unknown, status=2).endswith("; write a rule like B36/S23")


def test_every_option_that_the_library_names_is_some_commands_flag(vivace):
    sources = "".join(file.read_text() for file in (ROOT / "src").rglob("*.[ch]pp"))
    named = set(re.findall(r"`(\w+)` option\b", re.sub(r'"\s*"', "", sources)))
    manual = vivace("--generate", "man").stdout.replace("\\-", "-")
    flags = {flag.replace("-", "_") for flag in re.findall(r"--([a-z-]+)", manual)}
    # `out` is `step`'s own; core/text/advice.cpp and the frame respell the rest.
    assert named - flags == {"out", "format", "folders", "rule_folders", "check_command", "render"}
