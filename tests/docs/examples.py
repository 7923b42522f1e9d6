"""Finds the examples in a page of the manual, and runs them. Every block of code is one:

    ```console   `$ COMMAND`, then all that it prints, on stdout and stderr
    ```sh        commands whose output is not shown; an indented block counts as this
    ```pycon     a session, as doctest reads it
    ```python    statements, after PYTHON_PRELUDE
    ```cpp       a program, or statements for `main`, built on the installed library

A ```text block straight after one of the last two is what it prints. In any output, `…` stands for
any text. A command must succeed, unless it ends with `# status N`; `# prints TEXT` gives its
output. `vivace view` and `vivace play` get a terminal, and Ctrl-C once they are up.
Of `./dev`, which is what runs this, only `run` is run; another job must be one that it lists.

A page's examples run in order, in one folder, which starts with examples/ and the files of given/.
Comments on the lines above a block say more:

    <!-- given: COMMAND -->      runs first, to make a file that the reader is taken to have
    <!-- saved as: NAME -->      the block is this file, for later examples
    <!-- not run: REASON -->     the only way to leave an example out
"""

import contextlib
import doctest
import io
import re
import subprocess
import textwrap
from dataclasses import dataclass
from pathlib import Path

CHECKOUT = Path(__file__).parents[2]
DATA = {"text", "json", "html", "cmake"}
PYTHON_PRELUDE = "import numpy as np, vivace; array = np.eye(8, dtype=np.uint8)"
CPP_PRELUDE = "#include <iostream>\n#include <vector>\n#include <vivace/vivace.hpp>\n"
BLOCK = re.compile(
    r"""(?P<marks>(?:^\ *<!--.*-->\n+)*)
    (?: ^\ *```(?P<language>.*)\n (?P<fenced>(?:.*\n)*?) \ *```$
        (?: \n```text\n (?P<output>(?:.*\n)*?) ```$ )?
      | (?<=\n\n) (?P<indented>(?:\ {4}.*\n)+) )""",
    re.MULTILINE | re.VERBOSE,
)


@dataclass
class Example:
    line: int
    language: str
    code: str
    output: str | None
    marks: list[tuple[str, str]]

    def marked(self, kind):
        return [value for name, value in self.marks if name == kind]


def examples_in(page):
    """All but those marked as not run."""
    for block in BLOCK.finditer(page):
        example = Example(
            line=page.count("\n", 0, block.end("marks")) + 1,
            language="sh" if block["indented"] else block["language"],
            code=textwrap.dedent(block["indented"] or block["fenced"]),
            output=block["output"],
            marks=re.findall(r"<!-- ([a-z ]+): (\S.*) -->", block["marks"]),
        )
        if (example.language not in DATA or example.marks) and not example.marked("not run"):
            yield example


def check_output(printed, shown):
    pattern = ".*".join(map(re.escape, shown.rstrip().split("…")))
    matches = re.fullmatch(pattern, re.sub(r" +$", "", printed, flags=re.M).rstrip(), re.DOTALL)
    assert matches, f"the page shows:\n{shown}\nbut it prints:\n{printed}"


def run_until_up(command):
    """`script` gives it a terminal."""
    words = ["timeout", "60", "script", "-qec", command, "/dev/null"]
    with subprocess.Popen(words, stdin=subprocess.PIPE, stdout=subprocess.PIPE) as process:
        screen = b""
        while not re.search(rb"http://|\x1b\[\?1049h.*generation", screen, re.DOTALL):
            more = process.stdout.read1()
            assert more, f"{command}\n{screen.decode(errors='replace')}"
            screen += more
        process.communicate(b"\x03")
    assert process.returncode in (0, 130), command


def run_command(command, shown=None):
    command = re.sub(r"^\./dev run ", "vivace run ", command)
    command = re.sub(r"^\./dev (\S+).*", rf"'{CHECKOUT}/dev' help | grep -E '^  \1 '", command)
    if re.search(r"(^|\| )vivace (view|play)\b", command):
        return run_until_up(command)
    done = subprocess.run(
        ["bash", "-o", "pipefail", "-c", command],
        stdin=subprocess.DEVNULL,
        stdout=subprocess.PIPE,
        stderr=subprocess.STDOUT,
        timeout=120,
        check=False,
    )
    printed = done.stdout.decode(errors="replace")
    status = re.search(r" # status (\d+)", command)
    assert done.returncode == (int(status[1]) if status else 0), f"{command}\n{printed}"
    if promised := re.search(r" # prints (.*)", command):
        shown = promised[1]
    if shown is not None:
        check_output(printed, shown)


def run_console(code):
    before, *entries = re.split(r"^\$ ", code.replace("\\\n", ""), flags=re.MULTILINE)
    assert not before, "a console block starts with `$ `"
    for entry in entries:
        run_command(*entry.split("\n", 1))


def run_pycon(code, names):
    session = doctest.DocTestParser().get_doctest(code.replace("…", "..."), names, "page", None, 0)
    runner = doctest.DocTestRunner(optionflags=doctest.ELLIPSIS if "…" in code else 0)
    result = runner.run(session, clear_globs=False)
    names.update(session.globs)
    assert result.failed == 0 < result.attempted


def run_python(code, shown, names):
    with contextlib.redirect_stdout(io.StringIO()) as printed:
        exec(f"{PYTHON_PRELUDE}\n{code}", names)
    check_output(printed.getvalue(), shown or "")


def run_cpp(code, shown):
    whole = code if "int main(" in code else f"{CPP_PRELUDE}int main() {{\n{code}}}\n"
    Path("main.cpp").write_text(whole)
    run_command("c++ -std=c++20 main.cpp $(pkg-config --cflags --libs vivace) $LDFLAGS")
    run_command("./a.out", shown or "")


def run(example, names):
    """In the working folder. `names` are those of the page's Python session."""
    for command in example.marked("given"):
        run_command(command)
    if example.marked("saved as"):
        Path(*example.marked("saved as")).write_text(example.code)
    elif example.language == "console":
        run_console(example.code)
    elif example.language == "sh":
        for command in example.code.replace("\\\n", "").splitlines():
            run_command(command)
    elif example.language == "pycon":
        run_pycon(example.code, names)
    elif example.language == "python":
        run_python(example.code, example.output, names)
    elif example.language == "cpp":
        run_cpp(example.code, example.output)
    else:
        assert example.language in DATA, "name a language that runs, or say why it is not run"
