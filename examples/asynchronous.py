"""Life's density when each cell is updated only with some chance, as an SVG plot.

Blok and Bergersen (Physical Review E 59, 3876, 1999) found a phase transition. Where nearly every
cell is updated, a soup freezes into sparse ash; below about 0.91, it stays busy and dense for ever.

    python asynchronous.py [--small] plot.svg
"""

import sys
from pathlib import Path

import numpy as np

import vivace

SIDE, GENERATIONS = (128, 5000) if "--small" in sys.argv else (256, 50_000)
SYNCHRONIES = [*np.linspace(0.1, 0.8, 8), *np.linspace(0.82, 1, 37)]


def measure(synchrony: float, rng: np.random.Generator) -> tuple[float, float]:
    """The shares of cells that are alive, and that change, over the last fifth of a run."""
    cells = rng.random((SIDE, SIDE)) < 0.5
    alive, changed = vivace.step(
        cells,
        GENERATIONS,
        edges="wrap",
        synchrony=synchrony,
        rng=rng,
        populations=True,
        activity=True,
    )
    late = -GENERATIONS // 5
    return alive[late:].mean() / cells.size, changed[late:].mean() / cells.size


def plot(densities: list[float], transition: float) -> str:
    def place(synchrony: float, density: float, x: str = "x", y: str = "y") -> str:
        return f'{x}="{60 + 560 * synchrony:.1f}" {y}="{290 - 550 * density:.1f}"'

    def line(start: tuple[float, float], end: tuple[float, float], style: str) -> str:
        return f"<line {place(*start, 'x1', 'y1')} {place(*end, 'x2', 'y2')} {style}/>"

    def text(synchrony: float, density: float, words: str, anchor: str = "middle") -> str:
        return f'<text {place(synchrony, density)} text-anchor="{anchor}">{words}</text>'

    parts = ['<rect width="640" height="340" fill="white"/>']
    for tick in 0, 0.1, 0.2, 0.3, 0.4, 0.5:
        parts += [
            line((0, tick), (1, tick), 'stroke="#ddd"'),
            text(-0.015, tick - 0.008, f"{tick}", "end"),
        ]
    parts += [text(tick / 5, -0.034, f"{tick / 5:g}") for tick in range(6)]
    parts += [
        text(0.5, -0.072, "synchrony"),
        '<text transform="translate(18 154) rotate(-90)" text-anchor="middle">density</text>',
        line((transition, 0), (transition, 0.5), 'stroke="#c2410c" stroke-dasharray="4"'),
        text(transition - 0.01, 0.46, f"busy below {transition:.2f}", "end"),
    ]
    for point in zip(SYNCHRONIES, densities, strict=True):
        parts.append(f'<circle {place(*point, "cx", "cy")} r="2.5" fill="#1d4ed8"/>')
    start = '<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 640 340" width="640" '
    return "\n".join([start + 'font-family="sans-serif" font-size="13">', *parts, "</svg>\n"])


def main() -> None:
    rng = np.random.default_rng(1999)
    densities, activities = zip(
        *(measure(synchrony, rng) for synchrony in SYNCHRONIES), strict=True
    )
    for row in zip(SYNCHRONIES, densities, activities, strict=True):
        print("synchrony {:.3f}: density {:.4f}, activity {:.4f}".format(*row))
    transition = next(
        s for s, activity in zip(SYNCHRONIES, activities, strict=True) if activity < 1e-3
    )
    print(f"The transition is near a synchrony of {transition:.3f}")
    name = next((word for word in sys.argv[1:] if word != "--small"), "asynchronous.svg")
    Path(name).write_text(plot(list(densities), transition))


if __name__ == "__main__":
    main()
