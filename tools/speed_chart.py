"""Draws docs/images/speed.svg from the tables in docs/performance.md. Run it when they change."""

import re
from pathlib import Path

DOCS = Path(__file__).parent.parent / "docs"
LABEL_WIDTH, SCALE, ROW_HEIGHT, TOP = 330, 40, 30, 50


def figure(page: str, row_start: str, column: int, occurrence: int = 0) -> float:
    """The first number in a cell of the table row that starts so."""
    rows = [line for line in page.splitlines() if line.startswith(f"| {row_start}")]
    return float(re.findall(r"\d+\.?\d*", rows[occurrence].split("|")[column + 1])[0])


def speedups(page: str) -> dict[str, float]:
    return {
        "Chaos, against Golly's QuickLife": figure(page, "Geometric mean", 4),
        "Chaos, against lifelib's tiles": figure(page, "Sparse engine", 1),
        "Structure, against Golly's HashLife": figure(page, "Geometric mean", 5, occurrence=1),
        "Structure, against lifelib's HashLife": figure(page, "Hash engine", 1),
        "A 4096² board, against lifealg's AVX2": figure(page, "Vivace, AVX-512", 3),
        "More states (AVX2), against Golly": figure(page, "On the plane, geometric", 1),
        "Reading RLE, against Golly": figure(page, "`rle`", 2),
    }


def chart(bars: dict[str, float]) -> str:
    width = LABEL_WIDTH + round(SCALE * max(bars.values())) + 70
    bottom = TOP + ROW_HEIGHT * len(bars)
    parts = [
        f'<svg xmlns="http://www.w3.org/2000/svg" width="{width}" height="{bottom + 34}"'
        ' font-family="sans-serif" font-size="14" fill="#1f2933">',
        '<rect width="100%" height="100%" rx="8" fill="#fff"/>',
        '<text x="20" y="30" font-size="16" font-weight="bold">Times as fast, on one core</text>',
    ]
    for row, (label, ratio) in enumerate(bars.items()):
        y, length = TOP + ROW_HEIGHT * row, round(SCALE * ratio)
        parts += [
            f'<text x="20" y="{y + 16}">{label}</text>',
            f'<rect x="{LABEL_WIDTH}" y="{y}" width="{length}" height="22" fill="#2f80c2"/>',
            f'<text x="{LABEL_WIDTH + length + 8}" y="{y + 16}">{ratio:.1f}&#215;</text>',
        ]
    parity = LABEL_WIDTH + SCALE
    parts += [
        f'<path d="M{parity} {TOP - 6}V{bottom}" stroke="#1f2933" stroke-dasharray="3"/>',
        f'<text x="{parity}" y="{bottom + 16}" text-anchor="middle">equal speed</text>',
        "</svg>\n",
    ]
    return "\n".join(parts)


if __name__ == "__main__":
    figures = speedups((DOCS / "performance.md").read_text(encoding="utf-8"))
    (DOCS / "images/speed.svg").write_text(chart(figures), encoding="utf-8")
