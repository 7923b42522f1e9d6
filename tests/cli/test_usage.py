"""Help, and what is said about a command line that makes no sense."""

import re
import shlex
from pathlib import Path

import pytest


def commands(vivace):
    listing = vivace("--help").stdout.split("Commands:\n")[1].split("\n\n")[0]
    return re.findall(r"^  (\w+)", listing, re.MULTILINE)


def test_version(vivace):
    assert re.fullmatch(r"vivace \d+\.\d+\.\d+\n", vivace("--version").stdout)


def test_no_arguments_gives_help_as_an_error(vivace):
    assert vivace(status=2).stderr == vivace("--help").stdout


def test_every_command_has_help_that_fits_and_examples_that_parse(vivace):
    assert {"run", "info"} <= set(commands(vivace))
    for command in commands(vivace):
        text = vivace(command, "--help").stdout
        assert text == vivace("help", command).stdout
        assert max(map(len, text.splitlines())) <= 80, command
        examples = re.findall(rf"^  vivace {command}\b([^|\n]*)", text, re.MULTILINE)
        assert examples, command
        # PowerShell and cmd must read them as sh does. To cmd, 10^6 is 106.
        assert not re.search(r"['^$%`]", re.sub(r'"[^"$%`]*"', "", " ".join(examples))), command
        for word in shlex.split(" ".join(examples)):
            assert not word.startswith("-") or word in text.split("Examples:")[0]


def test_help_gives_defaults_and_built_in_names(vivace):
    text = " ".join(vivace("run", "--help").stdout.split())
    for expected in ("(default: 1)", "(default: auto)", "(default: 60)", "gosper-gun"):
        assert expected in text


@pytest.mark.parametrize(
    ("line", "expected"),
    [
        ("rnu glider", "did you mean 'run'?"),
        ("frobnicate", "is not a command; start with run"),
        ("glider", "write 'vivace run glider'"),
        ("run glider 100", "write -n 100"),
        ("run glider --genertions 3", "did you mean --generations?"),
        ("run glider --gen=3", "did you mean --generations?"),
        ("run glider -z", "unknown option '-z'"),
        ("run glider -n", "-n needs a value"),
        ("info glider --json=3", "takes no value"),
        ("run glider acorn", "it takes one SOURCE"),
        ("run [[0,1], [1,1]]", "in quotes"),
        ("run glider -n -1", "--generations: '-1' is negative"),
        ("run glider -n 1.5", "--generations: "),
        ("run glider -n 1 --until 2", "keep one"),
        ("run glider --edges wrap", "with --size"),
        ("run glider --edges warp", "did you mean 'wrap'?"),
        ("run glider --edges none --size 9x9", "has no size"),
        ("run glider --rule B3/S23:T9,9 --size 9x9", "keep one"),
        ("run glider --rule B3/S23:T9,9 --edges dead", "keep one"),
        ("run glider --rule B9/S23", "--rule: "),
        ("run glider --size 9by9", "like 640x480"),
        ("run glider --to png", "one of json, csv, rle, cells, life106, mc, pbm or npy"),
        ("run glider -o glider.png", "vivace render"),
        ("run glider -o ''", "the name is empty"),
        (
            "run glider --engine hashlife",
            "one of auto, reference, dense, sparse, hash, gpu or blocks",
        ),
        ("run glider --threads -2", "from 0 to 1,024"),
        ("run glider --memory lots", "like 512M or 2G"),
        ("run glider --device 0", "add --engine gpu"),
        ("run glider --pick 0", "from 1"),
        ("run glider --checkpoint-every 5", "add --checkpoint"),
        ("run glider --checkpoint a.mc -o ./a.mc", "different files"),
        ("run glider --checkpoint a.mc --checkpoint-every nan", "not a number"),
        ("info glider --every 0", "1 or more"),
        ("info glider acorn --every 1", "add --json"),
    ],
)
def test_bad_usage(vivace, line, expected):
    assert expected in vivace.error(*shlex.split(line), status=2)
    assert not list(Path().iterdir())


def test_until_in_the_past(vivace):
    vivace("run", "glider", "-n", 8, "-o", "later.rle")
    assert "at generation 8" in vivace.error("run", "later.rle", "--until", 7, status=2)


@pytest.mark.parametrize(
    ("name", "expected"),
    [
        ("gilder", "gilder: no such file or built-in pattern; did you mean 'glider'?"),
        ("puffer", "puffer: no such file or built-in pattern; did you mean 'puffer.rle'?"),
        ("./pufer.rle", "./pufer.rle: no such file; did you mean './puffer.rle'?"),
        ("boo", "boo: no such file"),  # Although it is valid RLE.
        ("a/b.rle", "a/b.rle: no such file; check the path"),
    ],
)
def test_a_missing_source(vivace, name, expected):
    Path("puffer.rle").write_text("o!")
    assert vivace.error("run", name).startswith(expected)


@pytest.mark.parametrize(
    ("words", "ours"),
    [
        ("-m 100", "--until"),
        ("-m100", "--until"),
        ("-r B36/S23", "--rule"),
        ("-a HashLife", "--engine"),
        ("-M 2048", "--memory"),
        ("--engine HashLife", "--engine hash"),
        ("--engine QuickLife", "--engine sparse"),
    ],
)
def test_bgolly_s_words_get_ours(vivace, words, ours):
    message = vivace.error("run", "glider", *words.split(), status=2)
    assert "bgolly" in message
    assert ours in message
