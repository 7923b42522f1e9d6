"""How ./dev gets its packages where there is no apt. The installers and CMake are stand-ins."""

import re
import shutil
import subprocess
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[2]
BASICS = ["awk", "bash", "cat", "cp", "dirname", "echo", "getconf", "grep", "mkdir", "sed", "xargs"]


class System:
    """A copy of ./dev, and a PATH with only the basic tools and what a test adds."""

    def __init__(self, folder):
        self.folder, self.bin, self.log = folder, folder / "bin", folder / "log"
        self.checkout = folder / "a checkout"
        for name in ("dev", "tools/setup.sh", "packages.txt", "environment.yml"):
            (self.checkout / name).parent.mkdir(parents=True, exist_ok=True)
            shutil.copy(ROOT / name, self.checkout / name)
        self.bin.mkdir()
        for name in BASICS:
            (self.bin / name).symlink_to(shutil.which(name))
        self.add(self.checkout / "build/release/bin/vivace", 'echo "result of $*"')

    def add(self, program, script=""):
        """A program that logs how it was called."""
        file = self.bin / program
        file.parent.mkdir(parents=True, exist_ok=True)
        file.write_text(f'#!/bin/sh\necho "{file.name} $*" >>"{self.log}"\n{script}\n')
        file.chmod(0o755)

    def add_builders(self, folder="."):
        self.add(f"{folder}/cmake", f'echo "sees $CMAKE_PREFIX_PATH $CXX" >>"{self.log}"')
        self.add(f"{folder}/ninja", "echo compiling")
        self.add(f"{folder}/ctest")

    def dev(self, *arguments, status=0, **variables):
        self.log.write_text("")
        done = subprocess.run(
            [self.checkout / "dev", *arguments],
            env={"PATH": str(self.bin)} | variables,
            capture_output=True,
            text=True,
            check=False,
        )
        assert done.returncode == status, done.stderr
        return done

    def calls(self, start):
        lines = self.log.read_text().splitlines()
        return [line.removeprefix(start).split() for line in lines if line.startswith(start)]


@pytest.fixture
def system(tmp_path):
    return System(tmp_path)


def test_homebrew_installs_what_is_missing_once(system):
    kegs = system.folder / "brew/opt"
    (kegs / "cmake").mkdir(parents=True)
    system.add("uname", "echo Darwin")
    system.add("micromamba", "exit 1")
    system.add(
        "brew",
        f'[ $1 = --prefix ] && exec echo "{kegs.parent}"\n'
        f'shift; echo pouring; for name; do mkdir "{kegs}/$name"; done',
    )
    system.add_builders()
    assert system.dev("run", "glider").stdout == "result of run glider\n"
    [formulas] = system.calls("brew install")
    assert {"ninja", "highway", "cadical"} <= set(formulas)
    assert not {"cmake", "googletest"} & set(formulas)
    system.dev("run")
    assert not system.calls("brew install")

    system.add("spare/python")
    make_environment = f'mkdir -p "$4/bin"; cp "{system.bin}/spare/python" "$4/bin"'
    system.add(kegs / "python3/bin/python3", make_environment)
    system.dev("test")
    assert "googletest" in system.calls("brew install")[0]
    assert f"{kegs}/opencl-headers" in system.calls("sees")[0][0].split(":")
    assert "psutil" in system.calls("python -m pip install")[0]
    system.dev("test")
    assert not system.calls("python -m pip") + system.calls("brew install")
    assert len(system.calls("python -m pytest") + system.calls("ctest")) == 2


@pytest.mark.parametrize("manager", ["micromamba", "conda", "elsewhere/micromamba"])
def test_conda_forge_serves_where_it_is_installed(system, manager):
    made = system.folder / "made"
    system.add_builders(made / "bin")
    system.add(made / "bin/python3")
    (made / "etc/conda/activate.d").mkdir(parents=True)
    (made / "etc/conda/activate.d/cxx.sh").write_text("echo $UNSET; false; export CXX=conda-c++")
    system.add(manager, f'echo solving; cp -R "{made}" "$5"')
    variables = {"MAMBA_EXE": str(system.bin / manager)} if "/" in manager else {}
    create = f"{Path(manager).name} create"

    assert system.dev("run", "glider", **variables).stdout == "result of run glider\n"
    wanted = re.findall(r"- (\S+)", (ROOT / "environment.yml").read_text().split("dependencies")[1])
    assert system.calls(create)[0][-len(wanted) - 2 :] == ["-c", "conda-forge", *wanted]
    assert system.calls("sees") == [["conda-c++"]]
    system.dev("test", **variables)
    assert not system.calls(create)
    assert len(system.calls("python3 -m pytest") + system.calls("ctest")) == 2


def test_otherwise_it_names_just_what_is_missing(system):
    system.add_builders()
    system.add("c++", "! grep -qE 'cadical|hwy|gtest'")
    message = system.dev("run", "glider", status=1).stderr
    assert re.findall(r"^    (.*)", message, re.MULTILINE) == [
        "libhwy-dev (for hwy/highway.h)",
        "libcadical-dev (for cadical.hpp)",
    ]
    assert "libgtest-dev" in system.dev("test", status=1).stderr
    assert not system.calls("cmake")
    assert system.dev("run", VIVACE_NO_INSTALL="1").stdout == "result of run\n"
    system.add("c++")
    assert system.dev("run").stdout == "result of run\n"


def test_a_failed_installation_stops_the_job(system):
    system.add("conda", "exit 1")
    system.add_builders()
    assert "could not install" in system.dev("run", status=1).stderr
    assert not system.calls("cmake")


@pytest.mark.parametrize(
    "line",
    ["mapfile -t a", "declare -A a", "local -n a", "${a,,}", "${a[-1]}", "a |& b", "[[ -v a ]]"],
)
def test_the_lint_knows_newer_bash(line):
    patterns = ROOT / "tools/after-bash-3.2.txt"
    subprocess.run(["grep", "-qEf", patterns], input=line, text=True, check=True)
