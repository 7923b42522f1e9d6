"""`vivace identify`. Expected values come from the Life Lexicon, by Stephen Silver and others."""

import json
import re
from fractions import Fraction
from pathlib import Path

import pytest

LEXICON = Path("/usr/share/golly/Help/Lexicon")


def lexicon_entries(heading):
    """The name, the groups of `heading` and the first diagram of each entry that starts so."""
    if not LEXICON.is_dir():
        pytest.skip("needs the golly package")
    text = "".join(page.read_text("latin-1") for page in sorted(LEXICON.glob("lex_?.htm")))
    for entry in text.split("<p><a name=")[1:]:
        start = re.match(r".*?<b>(.*?)</b>\s+" + heading, re.sub("</?i>", "", entry))
        diagram = re.search(r'"lexpatt:">\n([.O\n]+)</a>', entry)
        if start and diagram:
            yield start[1], start.groups()[1:], diagram[1]


def identify_all(vivace, diagrams):
    files = [Path(f"{number}.cells") for number in range(len(diagrams))]
    for file, diagram in zip(files, diagrams, strict=True):
        file.write_text(diagram)
    return [json.loads(line) for line in vivace("identify", "--json", *files).stdout.splitlines()]


def test_lexicon_periods(vivace):
    entries = list(lexicon_entries(r"\(p(\d+)\)"))
    assert len(entries) > 200
    found = identify_all(vivace, [diagram for _, _, diagram in entries])
    different = set()
    for (name, (period,), _), answer in zip(entries, found, strict=True):
        # A reflector is drawn with gliders, so its period is that of its slowest stationary part.
        parts = [
            int(code[2:].split("_")[0]) for code in answer.get("objects", {}) if code[1] == "p"
        ]
        is_settling = answer["kind"] == "settles" and "objects" in answer
        if int(period) != (max(parts, default=1) if is_settling else answer.get("period")):
            different.add(name)
    # It is drawn with a snake that catches every other glider as a boat.
    assert different == {"Simkin glider gun"}


def test_lexicon_speeds(vivace):
    entries = list(lexicon_entries(r"\((\d*)c/(\d+) (orthogonal|diagonal)ly, p(\d+)\)"))
    assert len(entries) > 30
    found = identify_all(vivace, [diagram for _, _, diagram in entries])
    for (name, (cells, time, direction, period), _), answer in zip(entries, found, strict=True):
        if name == "PPS":  # The diagram shows only the mechanism.
            continue
        distance = max(abs(answer["dx"]), abs(answer["dy"]))
        assert answer["period"] == int(period), name
        assert Fraction(distance, answer["period"]) == Fraction(int(cells or 1), int(time)), name
        assert answer["speed"].endswith(direction), name


def test_lexicon_lifespans(vivace):
    entries = [e for e in lexicon_entries(r"\(stabilizes at time (\d+)\)") if int(e[1][0]) < 6000]
    assert len(entries) > 5
    found = identify_all(vivace, [diagram for _, _, diagram in entries])
    for (name, (lifespan,), _), answer in zip(entries, found, strict=True):
        assert answer["settles_at"] == int(lifespan), name


def test_glider(vivace):
    assert vivace.json("identify", "--json", input=".O.\n..O\nOOO\n") == {
        "source": "-",
        "kind": "spaceship",
        "period": 4,
        "dx": 1,
        "dy": 1,
        "speed": "c/4 diagonal",
        "apgcode": "xq4_153",
        "name": "glider",
        "min_population": 5,
        "max_population": 5,
        "heat": 4,
        "min_rule": "B3aijn/S2ae3jnr",
        "max_rule": "B2ikn34-r5-n678/S0234-k5678",
        "mod": 2,
        "symmetry": "C1",
    }


def test_details(vivace):
    assert vivace("identify", "blinker", "--details").stdout.splitlines()[1:] == [
        "  min rule    B3i/S2i",
        "  max rule    B2-a345678/S01c2345678",
        "  mod         1",
        "  volatility  0.80",
        "  symmetry    D4_+1",
    ]


def test_several_objects_are_listed(vivace):
    answer = vivace.json("identify", "--json", "xs8_33y433")
    assert (answer["apgcode"], answer["objects"]) == ("xs8_33y433", {"xs4_33": 2})
    done = vivace("identify", "xs8_33y433")
    assert done.stdout == "still life, population 8, xs8_33y433\n"
    assert "2 blocks" in done.stderr


def test_lexicon_names(vivace):
    entries = list(lexicon_entries(r"\((?:p\d+|[^)]*ly, p\d+)\)"))
    entries = [entry for entry in entries if entry[2].count("O") < 100]
    found = identify_all(vivace, [diagram for _, _, diagram in entries])
    spellings = {"long long": "very long", "WSS": "W spaceship", "LW": "lightweight"}
    spellings |= {"MW": "middleweight", "HW": "heavyweight", "8": "eight", "4": "four", " ": ""}

    def spelled(name):
        for one, other in spellings.items():
            name = name.replace(one, other)
        return name.replace("-", "")

    named = [(e[0], one["name"]) for e, one in zip(entries, found, strict=True) if "name" in one]
    assert len(named) > 220
    different = {theirs: ours for theirs, ours in named if spelled(theirs) != spelled(ours)}
    # Where the Lexicon and LifeWiki differ, the name is LifeWiki's.
    assert different == {
        "lake": "lake 2",
        "quarter": "crab",
        "twin bees shuttle": "twin bees shuttle with five blocks",
    }


@pytest.mark.parametrize(
    ("arguments", "line"),
    [
        (["[[0]]"], "empty"),
        (["xs4_33"], "block, still life, population 4, xs4_33"),
        (
            ["xp15_4r4z4r4"],
            "pentadecathlon, oscillator, period 15, population 12 to 40, heat 22.4, xp15_4r4z4r4",
        ),
        (["diehard"], "dies at generation 130"),
        (
            ["r-pentomino"],
            "settles at generation 1,103 into 8 blocks, 6 gliders, 4 beehives, 4 blinkers, a boat, "
            "a loaf and a ship, with period 4",
        ),
        (["r-pentomino", "--limit", "1000"], "unknown: nothing is certain by generation 1,000"),
        (
            ["glider", "--size", "8x8", "--edges", "wrap"],
            "oscillator, period 32, population 5, heat 4.0",
        ),
        (["[[1,1],[1,0]]"], "settles at generation 1 into a block, with period 1"),
    ],
)
def test_says_it_in_a_line(vivace, arguments, line):
    assert vivace("identify", *arguments).stdout == line + "\n"


def test_oblique_speed(vivace):
    [(_, _, diagram)] = (e for e in lexicon_entries("") if e[0] == "Sir Robin")
    assert vivace.json("identify", "--json", input=diagram)["speed"] == "(2,1)c/6"


def test_a_puffer_grows(vivace):
    # Paul Callahan's ten cells, which become a block-laying switch engine.
    cells = "......O.\n....O.OO\n....O.O.\n....O...\n..O.....\nO.O.....\n"
    answer = vivace.json("identify", "--json", input=cells)
    assert (answer["kind"], answer["period"], answer["growth"]) == ("grows", 288, 32)
    assert answer["speed"] == "c/12 diagonal"


@pytest.mark.parametrize(
    ("file", "period", "speed"),
    [
        ("Guns/gun-p165mwss.rle", 165, None),
        ("Rakes/forward-LWSS-rake-p90.rle", 90, "c/3 orthogonal"),
        ("Rakes/c3-forward-rake-p159.rle", 159, "c/3 orthogonal"),
    ],
)
def test_growth_has_the_period_of_its_source(vivace, file, period, speed):
    path = Path("/usr/share/golly/Patterns/Life") / file
    if not path.exists():
        pytest.skip("needs the golly package")
    answer = vivace.json("identify", "--json", "--limit", 20000, path)
    assert (answer["kind"], answer["period"], answer.get("speed")) == ("grows", period, speed)


def test_an_explosion_is_called_so(vivace):
    answer = vivace.json("identify", "--json", "r-pentomino", "--rule", "B1/S012345678")
    assert answer["kind"] == "explodes"
    soup = vivace("soup", "16x16", "--seed", "a0", "--rule", "B37/S23", "--edges", "none").stdout
    for limit in ("1e5", "1e9"):
        assert vivace("identify", "--limit", limit, input=soup).stdout.startswith("explodes: ")


def test_what_swells_in_life_does_not_explode(vivace):
    # A long line grows as a Sierpinski triangle, and then settles.
    assert vivace.json("identify", "--json", "--limit", 5000, input="6000o!")["kind"] == "unknown"


def test_time_limit(vivace):
    collision = "#Life 1.06\n1 0\n2 1\n0 2\n1 2\n2 2\n" + "".join(
        f"{10**15 + x} {10**15 + y}\n" for x in (0, 1) for y in (0, 1)
    )
    done = vivace("identify", "--limit", "1e18", "--time-limit", 0.1, input=collision, status=4)
    assert done.stdout.startswith("unknown: nothing is certain by generation ")
    assert "--time-limit" in done.stderr


def test_goes_on_past_a_bad_source(vivace):
    done = vivace("identify", "xs4_33", "missing.rle", "xp2_7", status=1)
    assert [line.split(",")[0] for line in done.stdout.splitlines()] == [
        "xs4_33: block",
        "xp2_7: blinker",
    ]
    assert "missing.rle" in done.stderr
