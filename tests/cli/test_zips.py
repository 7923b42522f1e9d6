"""Zips, as Golly and NumPy make them, and rule files given by their paths."""

import gzip
import re
import zipfile
from pathlib import Path

import pytest
from conftest import BIN

FALL = "@RULE Fall\n@TABLE\nn_states:3\nneighborhood:oneDimensional\nsymmetries:none\n0,1,0,2\n"
DROP = "x = 1, y = 1, rule = Fall\nA!\n"


def write_zip(files, method=zipfile.ZIP_DEFLATED):
    with zipfile.ZipFile("a.zip", "w", method) as archive:
        for name, content in files.items():
            archive.writestr(name, content)
    return "a.zip"


def which_minizip():
    """Debian 12 has `1.1`, and conda-forge `ng`. Other builds have `zlib`'s."""
    cache = BIN.parent / "CMakeCache.txt"
    found = cache.exists() and re.search("VIVACE_MINIZIP_INCLUDE:PATH=(.*)", cache.read_text())
    header = Path(found[1], "minizip/ioapi.h").read_text() if found else "MAXU32"
    return "ng" if "minizip-ng" in header else "zlib" if "MAXU32" in header else "1.1"


def cells(vivace, *arguments, **options):
    return vivace("run", *arguments, "--to", "rle", **options).stdout.split("!")[0].split()[-1]


@pytest.mark.parametrize("method", [zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED])
@pytest.mark.parametrize(
    "files",
    [
        {"a.rle": DROP, "Fall.rule": FALL, "README.txt": "OOO", "__MACOSX/._a.rle": b"\0\5"},
        {"../b/a.RLE.gz": gzip.compress(DROP.encode()), "b/Fall.table": FALL.split("@TABLE")[1]},
        {"a.mc": "[M2]\n#R Fall\n1 1 0 0 0\n", "r/Fall.rule": FALL, "init.lua": "os.exit()"},
    ],
)
def test_a_zip_brings_its_rule_and_leaves_nothing_behind(vivace, files, method):
    Path("Fall.rule").write_text(FALL.replace("0,1,0,2", "0,1,0,1"))
    assert cells(vivace, write_zip(files, method)) == "AB"
    assert sorted(path.name for path in Path().iterdir()) == ["Fall.rule", "a.zip"]
    piped = vivace("run", "-", "--to", "rle", input=Path("a.zip").read_bytes(), text=False)
    assert b"0,1,0,2" in piped.stdout


def test_pick_counts_the_files(vivace):
    name = write_zip({"a.rle": "o!", "b.rle": "2o!", "c.cells": "OOO"})
    assert "a.rle, the first of 3" in vivace("info", name).stderr
    assert cells(vivace, name, "-n", 0, "--pick", 3) == "3o"
    assert vivace("run", name, "--pick", "all", "--to", "rle").stdout.count("x = ") == 3
    assert "it holds 3" in vivace.error("info", name, "--pick", 4)
    lone = write_zip({"a.json": "[[1]]\n[[1,1]]"})
    assert cells(vivace, lone, "-n", 0, "--pick", 2) == "2o"


@pytest.mark.parametrize(
    ("files", "cause"),
    [
        ({"a.lua": "g.show()"}, "scripts are not run"),
        ({"Fall.rule": FALL}, "only rules"),
        ({"xl/workbook.xml": "<a/>"}, "as CSV"),
        ({"a\x1b.rle": "x = 1, y = 1\n?!"}, ".rle:2: unexpected '?'"),
        ({"a.rle": DROP, "Fall.rule": FALL + "0,7,0,0"}, "Fall.rule: line 7"),
        ({"a.rle": " " * 30_000_000}, "--memory"),
        ({"a.rle": DROP, "Fall.rule": " " * 30_000_000}, "--memory"),
    ],
)
def test_a_zip_is_refused_by_its_cause(vivace, files, cause):
    message = vivace.error("info", write_zip(files), "--memory", "16M")
    assert cause in message
    assert message.strip().isprintable()


def test_zip64_as_numpy_writes_it_opens(vivace):
    with (
        zipfile.ZipFile("a.zip", "w") as archive,
        archive.open("a.rle", "w", force_zip64=True) as file,
    ):
        file.write(b"3o!")
    assert cells(vivace, "a.zip", "-n", 0) == "3o"


@pytest.mark.parametrize("method", [zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED])
@pytest.mark.parametrize("limit", [1, 100])
def test_zip64_throughout_opens_unless_minizip_is_too_old(vivace, monkeypatch, method, limit):
    monkeypatch.setattr(zipfile, "ZIP64_LIMIT", limit)
    name = write_zip({"Fall.rule": FALL, "a.rle": DROP}, method)
    if which_minizip() == "1.1":
        assert "needs a minizip that reads ZIP64" in vivace.error("info", name)
    else:
        assert cells(vivace, name) == "AB"


@pytest.mark.parametrize("count", [65_535, 65_536])
def test_the_last_of_very_many_files_opens(vivace, count):
    name = write_zip({f"{i}.rle": f"{i + 1}o!" for i in range(count)}, zipfile.ZIP_STORED)
    if count == 65_535 and which_minizip() == "ng":  # It takes that count for ZIP64's marker.
        assert "zip archive" in vivace.error("info", name)
    else:
        assert vivace.info(name, "--pick", count)["population"] == count


def test_a_damaged_zip_is_refused(vivace):
    whole = Path(write_zip({"a.rle": "3o$obo!"}, zipfile.ZIP_STORED)).read_bytes()
    for damaged in (whole[:-30], whole.replace(b"obo", b"ooo")):
        Path("a.zip").write_bytes(damaged)
        assert "damaged" in vivace.error("info", "a.zip")
    entry = whole.index(b"PK\1\2")
    Path("a.zip").write_bytes(whole[: entry + 8] + b"\1" + whole[entry + 9 :])
    assert "a.rle has a password" in vivace.error("info", "a.zip")
    assert "deflate" in vivace.error("info", write_zip({"a.rle": "o!"}, zipfile.ZIP_BZIP2))


def test_an_npz_opens_at_its_board(vivace):
    def array(kind, shape, items):
        header = f"{{'descr': '{kind}', 'fortran_order': False, 'shape': {shape}, }}\n"
        return b"\x93NUMPY\1\0" + bytes([len(header), 0]) + header.encode() + items

    others = {"steps.npy": array("|u1", (), b"\7"), "title.npy": array("<U1", (), b"a\0\0\0")}
    name = write_zip({**others, "board.npy": array("|u1", (1, 2), b"\0\1")})
    done = vivace("run", name, "-n", 0, "--to", "json")
    assert (done.stdout, "such as steps.npy" in done.stderr) == ("[[0,1]]\n", True)
    assert "steps.npy: the array has 0 dimensions" in vivace.error("info", write_zip(others))
    assert "damaged" in vivace.error("info", write_zip({**others, "a.npy": b"\x93NUMPY\1"}))


def test_a_zip_is_not_saved_over(vivace):
    name = write_zip({"a.rle": "3o!"})
    assert "zip archive" in vivace.error("run", name, "-o", name, "--to", "rle")
    assert zipfile.is_zipfile(name)


def test_the_rule_option_takes_a_path_but_a_pattern_does_not(vivace):
    Path("rules").mkdir()
    Path("rules/LifeHistory.rule").write_text(FALL)
    assert cells(vivace, "o!", "--rule", "rules/LifeHistory.rule") == "AB"
    assert cells(vivace, "o!", "--rule", "./rules/LifeHistory.rule:T5,5") == "AB"
    assert "no file Gone.rule" in vivace.error("run", "o!", "--rule", "Gone.rule", status=2)
    Path("a.rle").write_text("x = 1, y = 1, rule = rules/LifeHistory.rule\nA!")
    assert "a.rle:1" in vivace.error("run", "a.rle")
