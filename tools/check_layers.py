"""Checks the library's layers, as docs/architecture.md gives them.

Each includes only those above it. No message names a flag or a command, since Python and the viewer
show the same messages. Only src/core/rule/ asks what family a rule is, and only src/platform/ may
call the operating system.
"""

import re
import sys
from pathlib import Path

ROOT = Path(__file__).parent.parent
SOURCES = ROOT / "src"
LAYERS = [
    "platform",
    "core",
    "pattern",
    "kernel",
    "engine",
    "format",
    "analysis",
    "search",
    "render",
    "teach",
    "job",
]
ALSO_FORBIDDEN = {"format": {"kernel", "engine"}}
# Comments and characters are matched so that their quotes start no string.
STRINGS = re.compile(r"""//.*|'(?:\\.|[^'\\\n])'|R"\(.*?\)"|((?:"(?:\\.|[^"\\\n])*"\s*)+)""")
COMMANDS = "run|info|render|identify|objects|find|parent|search|census|check|explain|view|devices"
FLAG_OR_COMMAND = re.compile(
    r"(?<![\w-])--[a-z]{2}[a-z-]*|command line|'vivace\b"
    rf"|\b(?:{COMMANDS})(?:,| and) (?:{COMMANDS})\b"
    # An option that could not be spelled, or could not be left out by itself.
    r"|(?<!the )`\w+` option\b|\b(?:or|and|unless) (?<!, or )\w* ?the `\w+` option(?! does)"
)
FAMILY_QUESTION = re.compile(r"\b(?:has_b0|Family)\b|\bfamily\(\)")


def messages_in(text: str) -> list[str]:
    """The string literals, with those that stand side by side joined."""
    return [re.sub(r'"\s*"', "", found).strip()[1:-1] for found in STRINGS.findall(text) if found]


# C++'s own headers have no suffix. Any other that no library of ours has is the system's.
LIBRARY = re.compile(
    r"(vivace|boost|CL|CLI|fast_float|fmt|hwy|minizip|nanobind|nlohmann|rapidjson|xbyak|asmjit)/.*"
    r"|(cadical|emscripten|gif_lib|jerror|jpeglib|md5|mpi|png|sha2|zlib)\.h(pp)?"
    r"|(?!csignal$|cerrno$)\w+"
)
# Standard headers bring in some of the system's functions unasked.
SYSTEM_CALL = re.compile(
    r"(?<![\w>)])::\w+\(|\b(?:errno|STD\w+_FILENO|(?:un)?setenv|mk[do]?s?temp|popen|fileno)\b"
    r'|"/(?:proc|sys)/|\b(?:__linux__|__APPLE__|_WIN32)\b'
)


def uses_of_the_system(file: Path) -> list[str]:
    text = re.sub(r"//.*", "", file.read_text())
    headers = re.findall(r"^#\s*include <(.*?)>", text, re.MULTILINE)
    uses = [f"<{header}>" for header in headers if not LIBRARY.fullmatch(header)]
    return uses + re.findall(r'#include "(platform/\w+/.*)"', text) + SYSTEM_CALL.findall(text)


def main() -> int:
    faults = [
        f"{file}: {use} belongs in the sources of src/platform/"
        for folder in ("src", "apps", "include", "python/bindings")
        for file in sorted((ROOT / folder).rglob("*"))
        if file.suffix in {".cpp", ".hpp", ".h"} and file.parent.parent != SOURCES / "platform"
        for use in uses_of_the_system(file)
    ]
    for rank, layer in enumerate(LAYERS):
        forbidden = set(LAYERS[rank + 1 :]) | ALSO_FORBIDDEN.get(layer, set())
        for file in sorted((SOURCES / layer).rglob("*.[ch]*")):
            text = file.read_text()
            used = set(re.findall(r'^#include "(\w+)/', text, re.MULTILINE))
            faults += [f"{file}: {layer} must not use {other}" for other in used & forbidden]
            faults += [
                f"{file}: {words!r} cannot be worded for every reader; see core/text/advice.hpp"
                for message in messages_in(text)
                for words in FLAG_OR_COMMAND.findall(message)
            ]
            if SOURCES / "core/rule" not in file.parents and FAMILY_QUESTION.search(text):
                faults.append(f"{file}: ask for the rule's traits, not for its family")
    for fault in faults:
        print(fault, file=sys.stderr)
    return 1 if faults else 0


if __name__ == "__main__":
    sys.exit(main())
