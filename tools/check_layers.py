"""Checks the library's layers, as docs/architecture.md gives them.

Each includes only those above it, and none names a command-line flag in a message, since Python and
the viewer show the same messages. Only src/platform/ may call the operating system.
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
FLAG_IN_STRING = re.compile(r'^[^"/\n]*"[^"\n]*?(?<![\w-])(--[a-z]{2}[a-z-]*)', re.MULTILINE)


# C++'s own headers have no suffix. Any other that no library of ours has is the system's.
LIBRARY = re.compile(
    r"(vivace|boost|CL|CLI|fast_float|fmt|hwy|nanobind|nlohmann|rapidjson|xbyak|asmjit)/.*"
    r"|(cadical|curses|emscripten|gif_lib|md5|mpi|png|sha2|zlib)\.h(pp)?"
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
                f"{file}: say 'the `{flag[2:]}` option', not {flag}"
                for flag in FLAG_IN_STRING.findall(text)
            ]
    for fault in faults:
        print(fault, file=sys.stderr)
    return 1 if faults else 0


if __name__ == "__main__":
    sys.exit(main())
