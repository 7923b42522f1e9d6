"""The installed wheel: its command, its libraries, its types and its documentation."""

import ast
import doctest
import graphlib
import importlib.metadata
import json
import pkgutil
import re
import subprocess
import sys
import sysconfig
from pathlib import Path

import pytest

import vivace

PREFIX = Path(sys.prefix)
COMMAND = Path(sysconfig.get_path("scripts"), "vivace.exe" if sys.platform == "win32" else "vivace")
DOCS = Path(__file__).parents[2] / "docs"


def run(*command):
    done = subprocess.run(command, capture_output=True, text=True, timeout=120)
    assert done.returncode == 0, done.stdout + done.stderr
    return done.stdout


def documented():
    """Every public function, class, method and property."""
    for name in vivace.__all__:
        value = getattr(vivace, name)
        yield name, value
        own = [base for base in getattr(value, "__mro__", ()) if "vivace" in base.__module__]
        for member, item in (pair for base in own for pair in vars(base).items()):
            if not member.startswith("_") and (callable(item) or isinstance(item, property)):
                yield f"{name}.{member}", item


def test_it_works_without_numpy():
    code = """
import sys
sys.modules["numpy"] = None
import vivace
board = [[1, 1], [1, 0]]
vivace.step(board)
print(board, vivace.Pattern(board).advanced(5).to_list())
try:
    vivace.Pattern(board).to_numpy()
except ImportError as error:
    print(error)
"""
    assert run(sys.executable, "-I", "-c", code).startswith(
        "[[1, 1], [1, 1]] [[1, 1], [1, 1]]\nto_numpy() needs NumPy"
    )


def test_the_command_is_the_native_program():
    assert COMMAND.read_bytes().startswith((b"\x7fELF", b"\xcf\xfa\xed\xfe", b"MZ"))
    assert json.loads(run(COMMAND, "run", "[[1,1],[1,0]]")) == [[1, 1], [1, 1]]
    assert run(COMMAND, "--version") == f"vivace {vivace.__version__}\n"
    assert vivace.__version__ == importlib.metadata.version("vivace")
    info = json.loads(run(COMMAND, "info", "acorn", "-n", "100", "--json"))
    assert info["digest"] == vivace.parse("acorn").advanced(100).digest
    if sys.platform != "win32":
        assert (PREFIX / "share/man/man1/vivace.1").read_text().startswith(".TH VIVACE 1")


@pytest.mark.skipif(sys.platform != "linux", reason="does not apply: it needs Linux")
@pytest.mark.parametrize("binary", [COMMAND, vivace._core.__file__], ids=["command", "module"])
def test_it_needs_only_what_every_linux_has(binary):
    libraries = re.findall(r"(\S+) => (\S+)", run("ldd", binary))
    outside = {
        name.split(".")[0] for name, place in libraries if not Path(place).is_relative_to(PREFIX)
    }
    assert "libc" in outside
    assert outside <= {
        "libc",
        "libm",
        "libdl",
        "librt",
        "libpthread",
        "libgcc_s",
        "libstdc++",
        "libz",
    }


def test_the_examples_in_the_docstrings():
    runner = doctest.DocTestRunner()
    for name, value in [("vivace", vivace), *documented()]:
        assert value.__doc__, name
        runner.run(doctest.DocTestParser().get_doctest(value.__doc__, vars(vivace), name, None, 0))
    assert runner.failures == 0 < runner.tries


def test_the_translations_from_lifelib():
    section = (DOCS / "coming-from.md").read_text().partition("## lifelib")[2]
    snippets = re.findall(r"^\|.*\| `([^`]+)`[^|]*\|$", section.replace("\\|", "¦"), re.MULTILINE)
    names = {"vivace": vivace, "p": vivace.parse("glider"), "q": vivace.parse("block")}
    names["p"].save("gun.rle")
    assert len(snippets) > 10
    for snippet in snippets:
        exec(snippet.replace("¦", "|"), dict(names))


@pytest.mark.skipif(sys.platform == "win32", reason="does not apply: the types are the same there")
def test_type_checkers_see_the_types():
    Path("use.py").write_text("""
import numpy as np
import vivace

vivace.step([[0, 1]])
series = vivace.step(np.zeros((2, 3, 3), np.uint8), 5, populations=True)
count: int = vivace.parse("glider").advanced(4).population + int(series.sum())
# Strict mode fails on an ignore that is not needed.
vivace.step([[0, 1]], edges="round")  # type: ignore[call-overload]
vivace.Pattern().advanced(1e6)  # type: ignore[arg-type]
""")
    run(sys.executable, "-m", "mypy", "--strict", "use.py")


def test_the_stub_lists_what_the_extension_has():
    stub = pkgutil.get_data("vivace", "_core.pyi").decode()
    core = vivace._core
    classes = [value for value in vars(core).values() if isinstance(value, type)]
    names = {name for holder in (core, *classes) for name in vars(holder)}
    declared = set(re.findall(r"(?:def|class) (\w+)", stub)) - {"__init__"}
    assert declared | {"version"} == {name for name in names if not name.startswith("_")}


def test_the_modules_import_each_other_one_way():
    needs = {}
    for file in Path(vivace.__file__).parent.glob("*.py"):
        nodes = ast.walk(ast.parse(file.read_text()))
        own = [node for node in nodes if isinstance(node, ast.ImportFrom) and node.level]
        needs[file.stem] = {node.module or name.name for node in own for name in node.names}
    order = list(graphlib.TopologicalSorter(needs).static_order())  # A circle raises.
    assert order.index("_errors") < order.index("_pattern") < order.index("_sources")
