"""Checks the library's layers, as docs/architecture.md gives them.

Each includes only those above it, and none names a command-line flag in a message, since Python and
the viewer show the same messages.
"""

import re
import sys
from pathlib import Path

SOURCES = Path(__file__).parent.parent / "src"
LAYERS = ["core", "pattern", "kernel", "engine", "format", "analysis", "search", "render", "job"]
ALSO_FORBIDDEN = {"format": {"kernel", "engine"}}
FLAG_IN_STRING = re.compile(r'^[^"/\n]*"[^"\n]*?(?<![\w-])(--[a-z]{2}[a-z-]*)', re.MULTILINE)


def main() -> int:
    faults = []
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
