"""`vivace census`: its output, and stopping and resuming it."""

import re
import signal
import time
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
    assert re.search(r"^ *[\d,]+ +3\d\.\d\d% +block +xs4_33$", table, re.MULTILINE)
    code, seed = re.search(r"pulsar +(\S+) +(t\d+)$", table, re.MULTILINE).groups()
    soup = vivace("soup", "16x16", "--seed", seed, "--edges", "none").stdout
    assert code in vivace.json("identify", "--json", input=soup)["objects"]


def test_explosive_soups_are_counted_apart(vivace):
    table = vivace("census", "--seed", "e", "--soups", 2, "--rule", "B2/S").stdout
    assert table.endswith("2 soups did not settle: e0, e1\n")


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
        (str, ["--soups", 5], "already counts 10"),
        (lambda text: text[:-30], ["--soups", 20], "damaged"),
        (lambda text: text.replace("census 1", "census 2"), ["--soups", 20], "version '2'"),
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
    "options", [[], ["--soups", "-1"], ["--soups", "1", "--rule", "B3/S23:T10,10"]]
)
def test_bad_usage(vivace, options):
    vivace.error("census", *options, status=2)
