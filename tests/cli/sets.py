"""Life on sets of (x, y), to check what the views show."""

import json
from collections import Counter

GLIDER = {(1, 0), (2, 1), (0, 2), (1, 2), (2, 2)}
R_PENTOMINO = {(1, 0), (2, 0), (0, 1), (1, 1), (1, 2)}


def evolve(cells, generations):
    around = [(dx, dy) for dx in (-1, 0, 1) for dy in (-1, 0, 1) if dx or dy]
    for _ in range(generations):
        counts = Counter((x + dx, y + dy) for x, y in cells for dx, dy in around)
        cells = {cell for cell, n in counts.items() if n == 3 or (n == 2 and cell in cells)}
    return cells


def corner(cells):
    return min(x for x, _ in cells), min(y for _, y in cells)


def moved(cells, dx, dy):
    return {(x + dx, y + dy) for x, y in cells}


def at_origin(cells):
    left, top = corner(cells)
    return moved(cells, -left, -top)


def as_matrix(cells, width, height):
    return json.dumps([[int((x, y) in cells) for x in range(width)] for y in range(height)])


def as_rle(cells):
    left, top = corner(cells)
    columns = range(left, max(x for x, _ in cells) + 1)
    rows = range(top, max(y for _, y in cells) + 1)
    body = "$".join("".join("bo"[(x, y) in cells] for x in columns) for y in rows)
    return f"#CXRLE Pos={left},{top}\nx = {len(columns)}, y = {len(rows)}\n{body}!\n"
