"""Checks that each layer includes only the layers above it, as docs/architecture.md says."""

import re
import sys
from pathlib import Path

SOURCES = Path(__file__).parent.parent / "src"
LAYERS = ["core", "pattern", "kernel", "engine", "format", "analysis", "render", "job"]
ALSO_FORBIDDEN = {"format": {"kernel", "engine"}}


def main() -> int:
    faults = []
    for rank, layer in enumerate(LAYERS):
        forbidden = set(LAYERS[rank + 1 :]) | ALSO_FORBIDDEN.get(layer, set())
        for file in sorted((SOURCES / layer).rglob("*.[ch]*")):
            used = set(re.findall(r'^#include "(\w+)/', file.read_text(), re.MULTILINE))
            faults += [f"{file}: {layer} must not use {other}" for other in used & forbidden]
    for fault in faults:
        print(fault, file=sys.stderr)
    return 1 if faults else 0


if __name__ == "__main__":
    sys.exit(main())
