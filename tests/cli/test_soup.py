"""`vivace soup`, against the generator as src/analysis/soup/soup_source.hpp specifies it."""

import hashlib
import re
from pathlib import Path

import pytest

MASK = 2**64 - 1


def split_mix(state, index):
    z = (state + (index + 1) * 0x9E3779B97F4A7C15) & MASK
    z = ((z ^ z >> 30) * 0xBF58476D1CE4E5B9) & MASK
    z = ((z ^ z >> 27) * 0x94D049BB133111EB) & MASK
    return z ^ z >> 31


def field_cell(seed, density, x, y):
    digest = hashlib.sha256(seed.encode()).digest()
    row = split_mix(int.from_bytes(digest[:8], "big"), y) ^ int.from_bytes(digest[8:16], "big")
    number = 0
    for digit in range(32):
        number = 2 * number + (split_mix(row, 32 * (x // 64) + digit) >> x % 64 & 1)
    return int(number < int(density * 2**32 + 0.5))


def images(symmetry, width, height, x, y):
    across, down = width - 1 - x, height - 1 - y
    turns = [(x, y), (across, down), (down, x), (y, across)]
    mirrors = [(x, y), (across, y), (x, down), (across, down)]
    return {
        "C1": turns[:1],
        "C2": turns[:2],
        "C4": turns,
        "D2": mirrors[:2],
        "D4": mirrors,
        "D8": mirrors + [(b, a) for a, b in mirrors],
    }[symmetry]


def test_split_mix_is_the_published_generator():
    assert split_mix(1234567, 0) == 6457827717110365317


@pytest.mark.parametrize(
    ("width", "height", "density", "symmetry"),
    [
        (200, 70, 0.5, "C1"),
        (16, 16, 0.3, "C1"),
        (197, 131, 0.37, "C2"),
        (261, 261, 0.5, "C4"),
        (300, 3, 0.9, "D2"),
        (130, 259, 0.5, "D4"),
        (262, 262, 0.2, "D8"),
    ],
)
def test_follows_the_specification(vivace, width, height, density, symmetry):
    options = ["--seed", "né 1", "--density", density, "--symmetry", symmetry, "--to", "json"]
    board = vivace.json("soup", f"{width}x{height}", *options)
    assert (len(board[0]), len(board)) == (width, height)
    for place in range(0, width * height, width * height // 400 | 1):
        y, x = divmod(place, width)
        first = min(images(symmetry, width, height, x, y), key=lambda cell: cell[::-1])
        assert board[y][x] == field_cell("né 1", density, *first), (x, y)


def test_16x16_is_catagolues(vivace):
    vivace("soup", "16x16", "--seed", "k_abc17", "-o", "soup.pbm")
    assert Path("soup.pbm").read_bytes().endswith(hashlib.sha256(b"k_abc17").digest())


def catagolue_soup(seed, symmetry):
    if symmetry.startswith("i"):
        small = catagolue_soup(seed, symmetry[1:])
        return {(2 * x + i % 2, 2 * y + i // 2) for x, y in small for i in range(4)}
    bits = int.from_bytes(hashlib.sha256(seed.encode()).digest(), "big")
    width = int(symmetry.split("x")[1]) if symmetry[0].isdigit() else 16
    plain = {(i % width, i // width) for i in range(256) if bits >> 255 - i & 1}
    turned = {(y, x) for x, y in plain}
    upper = {(x, y) for x, y in plain if x >= y} | {(x, y) for x, y in turned if x <= y}
    lower = {(x, y) for x, y in plain if x <= y} | {(x, y) for x, y in turned if x >= y}
    if symmetry == "C2_2" and not seed.startswith("l_"):
        plain = turned
    a = -(symmetry[-1] == "4" or symmetry in {"C2_2", "D4_+2"})
    b = -(symmetry[-1] == "4" or symmetry == "D2_+2")
    kept, in_both, in_x, in_y = {
        "C2_": (plain, plain, (), ()),
        "C4_": (plain, plain, turned, turned),
        "D2_+": (plain, (), (), plain),
        "D2_": (upper, (), (), ()),
        "D4_+": (plain, plain, plain, plain),
        "D4_x": (upper, upper, lower, lower),
        "D8_": (upper, upper, upper, upper),
    }.get(symmetry[:-1], (plain, (), (), ()))
    mirrored = {(a - x, y) for x, y in in_x} | {(x, b - y) for x, y in in_y}
    return kept | mirrored | {(a - x, b - y) for x, y in in_both}


@pytest.mark.parametrize("seed", ["l_test0", "k_1"])
def test_catagolues_symmetries(vivace, seed):
    names = "C2_1 C2_2 C2_4 C4_1 C4_4 D2_+1 D2_+2 D2_x D4_+1 D4_+2 D4_+4 D4_x1 D4_x4 D8_1 D8_4"
    for symmetry in f"{names} 8x32 4x64 2x128 1x256 iC1 iiD4_x1".split():
        text = vivace("soup", 16, "--seed", seed, "--symmetry", symmetry, "--to", "life106").stdout
        cells = {(int(x), int(y)) for x, y in re.findall(r"^(-?\d+) (-?\d+)$", text, re.MULTILINE)}
        assert cells == catagolue_soup(seed, symmetry), symmetry


def test_symmetric_soups_have_apgsearchs_populations(vivace):
    counted = {"C1": 125, "C2_1": 249, "C4_1": 493, "D2_x": 129, "D4_+1": 467, "D8_4": 516}
    for symmetry, population in counted.items():
        soup = vivace("soup", 16, "--seed", "l_test0", "--symmetry", symmetry).stdout
        assert vivace.info(input=soup)["population"] == population


def test_reports_the_seed_that_it_picks(vivace):
    first = vivace("soup", "20x10")
    seed = re.search(r"--seed (\w+)", first.stderr)[1]
    again = vivace("soup", "20x10", "--seed", seed)
    assert (again.stdout, again.stderr) == (first.stdout, "")
    assert vivace("soup", "20x10").stdout != first.stdout


@pytest.mark.parametrize(
    ("options", "rule"),
    [
        ([], "B3/S23:P70,130"),
        (["--edges", "wrap", "--rule", "B36/S23"], "B36/S23:T70,130"),
        (["--rule", "B3/S23:T100,200"], "B3/S23:T100,200"),
    ],
)
def test_streamed_pbm_is_the_same_soup(vivace, options, rule):
    for name in ("a.pbm", "a.rle"):
        vivace("soup", "70x130", "--seed", "s", "--symmetry", "c2", "-o", name, *options)
    pbm, rle = vivace.info("a.pbm"), vivace.info("a.rle")
    assert pbm["rule"] == rle["rule"] == rule
    assert pbm["digest"] == rle["digest"]


def test_pbm_is_streamed_past_the_memory_limit(vivace):
    large = ["soup", "8192x8192", "--seed", "s", "--memory", "1M"]
    vivace(*large, "-o", "large.pbm")
    assert Path("large.pbm").stat().st_size > 2**23
    assert "8 MiB" in vivace.error(*large, "-o", "large.rle")


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["16by16"], "WxH"),
        (["4x5", "--symmetry", "D8"], "square"),
        (["4x4", "--symmetry", "D3"], "D2"),
        (["4x5", "--symmetry", "D2_x"], "square"),
        (["8x8", "--symmetry", "8x32"], "16x16"),
        (["9999", "--symmetry", "C2_1"], "2048x2048"),
        (["16", "--symmetry", "C2_1", "--edges", "wrap"], "unbounded"),
        (["4x4", "--density", "50"], "--density"),
    ],
)
def test_bad_usage(vivace, arguments, message):
    assert message in vivace.error("soup", *arguments, status=2)
