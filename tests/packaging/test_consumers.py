"""Other projects use the library. Their program is the first example of docs/cpp.md."""

import os
import re
import shlex
import shutil
import subprocess
from pathlib import Path

import pytest

CHECKOUT = Path(__file__).parents[2]
PAGE = (CHECKOUT / "docs/cpp.md").read_text()
SOURCE, PRINTED = re.search(r"```cpp\n(.*?)```\n```text\n(.*?)```", PAGE, re.DOTALL).groups()


@pytest.fixture
def project(tmp_path):
    folder = shutil.copytree(Path(__file__).parent / "consumer", tmp_path / "consumer")
    (folder / "example.cpp").write_text(SOURCE)
    return folder


def test_find_package_builds_the_example(run, prefix, project):
    run("cmake", "-G", "Ninja", "-B", "build", f"-DCMAKE_PREFIX_PATH={prefix}", cwd=project)
    run("cmake", "--build", "build", cwd=project)
    assert run(project / "build/example").stdout == PRINTED


def test_pkg_config_links_the_whole_library(run, prefix, project):
    (package,) = prefix.rglob("vivace.pc")
    environment = os.environ | {"PKG_CONFIG_PATH": str(package.parent)}
    flags = run("pkg-config", "--cflags", "--libs", "vivace", env=environment).stdout
    compiler = [os.environ.get("CXX", "c++"), *shlex.split(os.environ.get("LDFLAGS", ""))]
    everything = ["-Wl,--whole-archive", *prefix.rglob("libvivace.a"), "-Wl,--no-whole-archive"]
    strict = ["-std=c++20", "-Wall", "-Wextra", "-Wpedantic", "-Werror"]
    run(*compiler, *strict, "example.cpp", *everything, *shlex.split(flags), cwd=project)
    assert run(project / "a.out").stdout == PRINTED


@pytest.mark.parametrize("how", ["add_subdirectory", "FetchContent"])
def test_as_a_subproject_it_brings_the_library_alone(run, project, how):
    """Compiling the library again would take minutes, so this reads what would be built."""
    run("cmake", "-GNinja", "-Bbuild", f"-DHOW={how}", f"-DCHECKOUT={CHECKOUT}", cwd=project)
    build = project / "build"
    commands = run("ninja", "-t", "commands", cwd=build).stdout
    assert set(re.findall(rf" -c {re.escape(str(CHECKOUT))}/(\w+)/", commands)) == {"src"}
    assert re.search(r"-o example .*libvivace\.a", commands)
    assert "CMAKE_BUILD_TYPE:STRING=\n" in (build / "CMakeCache.txt").read_text()

    (compile_example,) = (line for line in commands.splitlines() if line.endswith("example.cpp"))
    assert " -W" not in compile_example
    run(*shlex.split(compile_example), "-fsyntax-only", cwd=build)

    run("cmake", "--install", build, "--prefix", project / "installed")
    assert not (project / "installed").exists()


def test_an_older_standard_stops_at_one_error_that_names_the_flag(prefix):
    for header in ("vivace", "step", "rule", "census"):
        command = ["c++", "-std=c++17", "-fsyntax-only", "-xc++", "-", f"-I{prefix}/include"]
        source = f"#include <vivace/{header}.hpp>\nvivace::Rule rule;\n"
        done = subprocess.run(command, input=source, capture_output=True, text=True, check=False)
        assert re.findall(r": error: .*", done.stderr) == [
            ': error: #error "Vivace needs C++20: compile with -std=c++20"'
        ]
