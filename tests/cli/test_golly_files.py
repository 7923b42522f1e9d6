"""bgolly opens the files that we write, and continues them to the same cells."""

import random
import shutil
import subprocess
from pathlib import Path

import pytest

pytestmark = pytest.mark.skipif(not shutil.which("bgolly"), reason="needs the golly package")


def body_of(rle):
    return "".join(line for line in rle.splitlines() if line[0] not in "#x")


@pytest.mark.parametrize(
    ("name", "rule"),
    [
        ("a.rle", "B34/S34"),
        ("a.rle", "B3/S23:P21,20"),
        ("a.rle", "B2-a/S12:K20*,21"),
        ("a.rle.gz", "B3/S23:T20+3,20"),
        ("a.rle", "B017/S01"),
        ("a.mc", "B3/S23:P21,20"),
        ("a.mc.gz", "B36/S23"),
        ("a.cells", "B3/S23"),
        ("a.lif", "B3/S23"),
    ],
)
def test_bgolly_continues_what_we_write(vivace, name, rule):
    chance = random.Random(name + rule)
    rows = ["".join(chance.choices("bo", k=14)) for _ in range(11)]
    Path("soup.rle").write_text(f"#N Soup\n#C é\nx = 14, y = 11, rule = {rule}\n{'$'.join(rows)}!")
    vivace("run", "soup.rle", "-n", 7, "-o", name)

    end = "33" if name in ("a.cells", "a.lif") else "40"  # These two hold no generation.
    algorithm = ["-h"] if ".mc" in name else []
    command = ["bgolly", *algorithm, "-m", end, "-o", "golly.rle", name]
    subprocess.run(command, check=True, capture_output=True, timeout=60)

    ours = body_of(vivace("run", "soup.rle", "-n", 40).stdout)
    assert "o" in ours
    assert body_of(Path("golly.rle").read_text()) == ours


@pytest.mark.parametrize(
    ("name", "rule", "algorithm"),
    [
        ("a.rle", "345/2/30", "Generations"),
        ("a.mc", "345/2/4:T30,20", "Generations"),
        ("a.rle", "R2,C3,M1,S4..9,B5..7,NM", "Larger than Life"),
        ("a.rle", "Brew", "RuleLoader"),
        ("a.mc", "Brew", "RuleLoader"),
    ],
)
def test_bgolly_continues_what_we_write_with_more_states(vivace, name, rule, algorithm):
    Path("Brew.rule").write_text(
        "@RULE Brew\n@TABLE\nn_states:3\nneighborhood:vonNeumann\nsymmetries:permute\n"
        "0,1,0,0,0,1\n1,1,0,0,0,2\n2,1,1,2,0,0\n"
    )
    chance = random.Random(name + rule)
    rows = ["".join(chance.choices(".A", k=14)) for _ in range(11)]
    Path("soup.rle").write_text(f"x = 14, y = 11, rule = {rule}\n{'$'.join(rows)}!")
    vivace("run", "soup.rle", "-n", 7, "-o", name)
    command = ["bgolly", "-a", algorithm, "-s", "./", "-m", "30", "-o", "golly.rle", name]
    subprocess.run(command, check=True, capture_output=True, timeout=60)

    ours = body_of(vivace("run", "soup.rle", "-n", 30).stdout.split("@RULE")[0])
    assert ours != "!"
    assert body_of(Path("golly.rle").read_text()) == ours


@pytest.mark.parametrize("symmetries", ["none", "rotate4reflect", "permute"])
def test_a_table_too_large_for_a_tree_runs_as_in_bgolly(vivace, symmetries):
    states = ",".join(str(state) for state in range(23, 0, -1))
    free = "".join(f"var {name}={{0,a}}\n" for name in "wxyz")
    Path("Pairs.rule").write_text(
        f"@RULE Pairs\n@TABLE\nn_states:250\nneighborhood:vonNeumann\nsymmetries:{symmetries}\n"
        f"var a={{{states}}}\nvar b={{a}}\nvar c={{a}}\n{free}"
        "0,a,a,b,b,b\n0,a,w,a,x,a\nc,b,a,a,b,a\na,a,w,x,y,0\n0,0,0,b,0,b\n"
    )
    chance = random.Random(symmetries)
    rows = ["".join(chance.choices("...ABW", k=14)) for _ in range(11)]
    Path("a.rle").write_text(f"x = 14, y = 11, rule = Pairs\n{'$'.join(rows)}!")
    command = ["bgolly", "-a", "RuleLoader", "-s", "./", "-m", "9", "-o", "golly.rle", "a.rle"]
    subprocess.run(command, check=True, capture_output=True, timeout=60)
    for engine in ("reference", "blocks", "hash"):
        ours = vivace("run", "a.rle", "-n", 9, "--engine", engine).stdout.split("@RULE")[0]
        assert "W" in ours
        assert body_of(ours) == body_of(Path("golly.rle").read_text())
