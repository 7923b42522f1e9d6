"""`vivace census`: its output, and stopping and resuming it."""

import hashlib
import json
import re
import signal
import time
import zlib
from pathlib import Path

import pytest


def test_json_agrees_with_identify(vivace):
    expected = {}
    for number in range(5):
        soup = vivace("soup", "16x16", "--seed", f"j{number}", "--edges", "none").stdout
        for code, count in vivace.json("identify", "--json", input=soup).get("objects", {}).items():
            expected[code] = expected.get(code, 0) + count
    result = vivace.json("census", "--seed", "j", "--soups", 5, "--json")
    assert (result["soups"], result["unsettled"], result["objects"]) == (5, 0, expected)


def test_the_table_names_a_soup_for_a_rare_object(vivace):
    table = vivace("census", "--seed", "t", "--soups", 3000).stdout
    assert re.search(r"^ *[\d,]+ +3\d\.\d\d% +block +still life +xs4_33$", table, re.MULTILINE)
    assert re.search(r"glider +p4 c/4 diagonal spaceship +xq4_153$", table, re.MULTILINE)
    code, seed = re.search(r"pulsar +p3 oscillator +(\S+) +(t\d+)$", table, re.MULTILINE).groups()
    soup = vivace("soup", "16x16", "--seed", seed, "--edges", "none").stdout
    assert code in vivace.json("identify", "--json", input=soup)["objects"]


def test_explosive_soups_are_counted_apart(vivace):
    table = vivace("census", "--seed", "e", "--soups", 2, "--rule", "B2/S").stdout
    assert table.endswith("2 soups did not settle: e0, e1\n")
    assert "The rule is explosive" in table
    assert not vivace.json("census", "--seed", "e", "--soups", 20, "--json")["explosive"]


def test_a_long_census_says_early_that_the_rule_is_explosive(vivace):
    census = vivace.start("census", "--soups", "1e9", "--seed", "a", "--rule", "B37/S23")
    assert "B37/S23 looks explosive" in census.stderr.readline()


def test_kinds_periods_and_speeds_agree_with_identify(vivace):
    rule = ["--rule", "B3/S2-i34q", "--json"]
    found = vivace.json("census", "--seed", "k", "--soups", 200, *rule)
    assert len(set(found["speeds"].values())) > 1
    lines = vivace("identify", *found["objects"], *rule).stdout.splitlines()
    for code, one in zip(found["objects"], map(json.loads, lines), strict=True):
        own = found["kinds"][code], found["periods"][code], found["speeds"].get(code)
        assert own == (one["kind"], one["period"], one.get("speed"))


def test_lists_the_longest_lived_soups(vivace):
    soups = ["--size", "12x12", "--density", 0.4, "--symmetry", "C2_4"]
    job = ["census", "--seed", "m", "--first", 100, "--soups", 50, "--longest", 2, *soups]
    first, second = vivace.json(*job, "--json")["longest"]
    assert first["settles_at"] >= second["settles_at"]
    assert f"{first['settles_at']:,}  m{first['soup']}\n" in vivace(*job).stdout
    soup = vivace("soup", *soups[1:], "--seed", f"m{first['soup']}").stdout
    assert vivace.json("identify", "--json", input=soup)["settles_at"] == first["settles_at"]


def read_haul(file):
    head, counts, samples = (part.splitlines() for part in Path(file).read_text().split("\n\n"))
    assert (head[0], counts[0], samples[0]) == ("testing", "@CENSUS TABLE", "@SAMPLE_SOUPIDS")
    return (
        dict(line.split(" ") for line in head[1:]),
        {code: int(count) for code, count in map(str.split, counts[1:])},
        {code: [int(n) for n in numbers] for code, *numbers in map(str.split, samples[1:])},
    )


def test_a_haul_is_apgsearchs(vivace):
    job = ["census", "--seed", "k_1", "--soups", 30, "--symmetry", "D2_+1", "--json"]
    assert vivace.json(*job, "--haul", "log.txt") == vivace.json(*job)
    head, counts, samples = read_haul("log.txt")
    expected = vivace.json(*job, "--samples", 10)
    assert (counts, samples) == (expected["objects"], expected["samples"])
    assert list(counts.values()) == sorted(counts.values(), reverse=True)
    assert head.pop("@VERSION").startswith("vivace-")
    assert head == {
        "@MD5": hashlib.md5(b"k_1").hexdigest(),
        "@ROOT": "k_1",
        "@RULE": "b3s23",
        "@SYMMETRY": "D2_+1",
        "@NUM_SOUPS": "30",
        "@NUM_OBJECTS": str(sum(counts.values())),
    }


def test_generations_are_counted_and_other_families_refused(vivace):
    job = ["census", "--seed", "g", "--rule", "12/34/3", "--json", "--soups"]
    vivace(*job, 3, "--checkpoint", "saved")
    job.append(6)
    resumed = vivace.json(*job, "--checkpoint", "saved", "--haul", "log.txt")
    assert resumed == vivace.json(*job)
    head, counts, _ = read_haul("log.txt")
    assert (head["@RULE"], counts) == ("g3b34s12", resumed["objects"])
    explosive = vivace.json("census", "--soups", 1, "--seed", "g", "--rule", "/2/3", "--json")
    assert [label[:3] for label in explosive["growth"]] == ["zz_"]
    for rule, family in [
        ("R5,C0,M1,S34..58,B34..45,NM", "Larger than"),
        ("WireWorld", "WireWorld"),
    ]:
        assert family in vivace.error("census", "--soups", 1, "--rule", rule, status=2)


def test_a_haul_does_not_pass_other_soups_for_catagolues(vivace):
    vivace("census", "--seed", "s", "--soups", 1, "--size", 8, "--haul", "log.txt")
    assert read_haul("log.txt")[0]["@SYMMETRY"] == "Vivace_C1_8x8_0.5_Test"


@pytest.mark.parametrize(("seed", "file"), [("a\n@RULE", "log.txt"), ("s", "missing/log.txt")])
def test_a_haul_that_cannot_be_written_is_refused_before_the_work(vivace, seed, file):
    vivace.error("census", "--seed", seed, "--soups", "1e12", "--haul", file)
    assert not list(Path().iterdir())


def test_a_checkpoint_carries_everything(vivace):
    job = ["census", "--seed", "c", "--first", 90, "--symmetry", "D4_x1", "--size", 10, "--json"]
    job += ["--rule", "B36/S23", "--density", 0.45, "--samples", 3, "--longest", 3]
    vivace(*job, "--soups", 60, "--checkpoint", "saved")
    resumed = vivace.json(*job, "--soups", 100, "--checkpoint", "saved", "--haul", "resumed")
    assert resumed == vivace.json(*job, "--soups", 100, "--haul", "whole")
    assert read_haul("resumed") == read_haul("whole")


def test_a_time_limit_gives_what_was_reached(vivace):
    job = ["census", "--seed", "t", "--first", 3, "--json"]
    partial = vivace.json(*job, "--time-limit", 0.05, status=4)
    assert partial == vivace.json(*job, "--soups", partial["soups"])
    assert vivace.json(*job, "--soups", 2, "--time-limit", 1000)["soups"] == 2


def test_the_released_checkpoint_gains_labels_of_growth(vivace):
    job = ["census", "--seed", "bench", "--rule", "B36/S23", "--json", "--soups"]
    old = vivace.json(*job, 110)
    text = f"vivace census 1\nrule B36/S23\nseed {b'bench'.hex()}\nsoups 110\nunsettled 1 103\n"
    text += "".join(f"{c} {n} {old['first_soups'][c]}\n" for c, n in old["objects"].items())
    Path("saved").write_text(f"{text}crc32 {zlib.crc32(text.encode()):08x}\n")
    assert "haul needs 10" in vivace.error(*job, 120, "--checkpoint", "saved", "--haul", "log")
    resumed = vivace.json(*job, 120, "--checkpoint", "saved")
    assert resumed == vivace.json(*job, 120)
    assert resumed["growth"] == {"zz_REPLICATOR": 1}


def test_an_interrupted_census_prints_what_it_has_counted(vivace):
    job = ["census", "--seed", "i", "--longest", 2, "--json"]
    saving = ["--checkpoint", "saved", "--checkpoint-every", "0.05"]
    process = vivace.start(*job, "--soups", "1e12", *saving, "--haul", "log.txt")
    while not Path("saved").exists():
        assert process.poll() is None
        time.sleep(0.01)
    process.send_signal(signal.SIGINT)
    partial = json.loads(process.communicate()[0])
    assert process.returncode == 130
    assert partial == vivace.json(*job, "--soups", partial["soups"])
    assert read_haul("log.txt")[0]["@NUM_SOUPS"] == str(partial["soups"])


@pytest.mark.parametrize(("stop", "status"), [(signal.SIGINT, 130), (signal.SIGKILL, -9)])
def test_resumes_with_the_seed_that_it_picked(vivace, stop, status):
    saving = ["--checkpoint", "saved", "--checkpoint-every", "0.05"]
    process = vivace.start("census", "--soups", "1e12", *saving)
    while not Path("saved").exists():
        assert process.poll() is None
        time.sleep(0.01)
    process.send_signal(stop)
    assert process.wait() == status

    soups = int(re.search(r"^soups (\d+)$", Path("saved").read_text(), re.MULTILINE)[1]) + 200
    resumed = vivace.json("census", "--soups", soups, "--json", *saving)
    assert resumed["seed"] in process.stderr.read()
    assert resumed == vivace.json("census", "--soups", soups, "--json", "--seed", resumed["seed"])


@pytest.mark.parametrize(
    ("edit", "options", "message"),
    [
        (str, ["--soups", 20, "--seed", "other"], "another census"),
        (str, ["--soups", 20, "--rule", "B36/S23"], "another census"),
        (str, ["--soups", 20, "--symmetry", "D8_1"], "symmetry C1"),
        (str, ["--soups", 20, "--size", 8], "size 16x16"),
        (str, ["--soups", 20, "--density", 0.4], "density 0.5"),
        (str, ["--soups", 20, "--first", 1], "first soup 0"),
        (str, ["--soups", 20, "--longest", 1], "0 of the longest-lived"),
        (str, ["--soups", 20, "--samples", 11], "10 of the samples"),
        (str, ["--soups", 5], "already counts 10"),
        (lambda text: text[:-30], ["--soups", 20], "damaged"),
        (lambda text: text.replace("census 2", "census 3"), ["--soups", 20], "version '3'"),
        (lambda _: "my notes\n", ["--soups", 20], "not a census checkpoint"),
    ],
)
def test_leaves_a_foreign_checkpoint_alone(vivace, edit, options, message):
    saved = Path("saved")
    vivace("census", "--soups", 10, "--seed", "c", "--checkpoint", saved)
    saved.write_text(before := edit(saved.read_text()))
    assert message in vivace.error("census", "--checkpoint", saved, *options)
    assert saved.read_text() == before


@pytest.mark.parametrize(
    "options",
    [
        "",
        "--soups -1",
        "--soups 1 --rule B3/S23:T10,10",
        "--soups 1 --symmetry D8_2",
        "--soups 1 --symmetry iD8",
        "--soups 1 --symmetry C4_1 --size 8x9",
        "--soups 1 --size 2000",
        "--soups 1 --samples 0",
        "--soups 1 --seed s --haul same --checkpoint same",
    ],
)
def test_bad_usage(vivace, options):
    vivace.error("census", *options.split(), status=2)
