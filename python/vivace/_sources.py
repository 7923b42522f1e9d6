"""Where patterns come from: files, text and chance."""

import os
from typing import Literal

from . import _arguments, _core, _reading
from ._pattern import Pattern, wrap


def read(
    file: _arguments.Path,
    *,
    format: str | None = None,
    pick: int = 0,
    memory: _arguments.Memory = 0,
    rule: str | None = None,
    edges: Literal["dead", "wrap", "none"] | None = None,
    size: tuple[int, int] | None = None,
    keep_states: bool | None = None,
    rules: _arguments.Path | None = None,
    threshold: float | None = None,
    dither: bool = False,
    invert: bool = False,
    width: int = 0,
) -> Pattern:
    """Reads a pattern file or an image. A file that cannot be opened raises `OSError`.

    Args:
        format: Such as "rle", "mc" or "csv". By default it is told from the content.
        pick: Which of several patterns, from 1. By default the first, with a `FormatWarning`.
        memory: A limit, in bytes or like "2G"; 0 means most of what the process may use.
        rule, edges, size: As in `Pattern.replace`. With `edges` alone, a picture that is a full
            rectangle keeps its size.
        keep_states: LifeHistory and its kin keep their states, but `identify`, `objects`, `find`
            and `parent` look at the live cells. With True they look at the states; with False
            only the live cells are read.
        rules: A folder of rule files, searched after the file's own.
        threshold: In a PNG, JPEG or GIF, a pixel darker than this, 128 of 255 by default, is alive.
            In a PGM, a number from this up is, 1 by default. Below 1 it is a share of white.
        dither: Turns an image's greys into densities of live cells.
        invert: Makes bright pixels alive. Transparent ones stay dead.
        width: Scales an image to so many cells across.
    """
    given = dict(locals())
    name = os.fsencode(file)
    with open(file, "rb", buffering=0) as stream:
        # Python waits for a pipe itself, so that Ctrl-C ends the wait.
        source = stream.fileno() if stream.seekable() else stream.readall()
        return wrap(_reading.load(source, name, given))


def parse(
    text: str | bytes,
    *,
    format: str | None = None,
    pick: int = 0,
    memory: _arguments.Memory = 0,
    rule: str | None = None,
    edges: Literal["dead", "wrap", "none"] | None = None,
    size: tuple[int, int] | None = None,
    keep_states: bool | None = None,
    rules: _arguments.Path | None = None,
    threshold: float | None = None,
    dither: bool = False,
    invert: bool = False,
    width: int = 0,
) -> Pattern:
    """Reads the content of a file, a pasted pattern, an apgcode or a built-in name, as `read` does.

    >>> parse("bo$2bo$3o!") == parse("glider")
    True
    """
    return wrap(_reading.parse(text, locals()))


def soup(
    width: int,
    height: int | None = None,
    *,
    seed: str | int | None = None,
    density: float = 0.5,
    symmetry: str = "C1",
    rule: str = "B3/S23",
    edges: Literal["dead", "wrap", "none"] | None = None,
    memory: _arguments.Memory = 0,
) -> Pattern:
    """A random board, square unless `height` is given. With edges="none" it lies on the plane.

    One seed gives the same cells on every platform and in every release; at 16 x 16, with the
    default density, they are Catagolue's. Without one, every call gives another soup.

    The symmetries C1, C2, C4, D2, D4 and D8 fill the board. Catagolue's, such as "D8_1", lay
    copies of it on the unbounded plane.

    >>> soup(64, 32, seed="demo", edges="wrap").grid
    'T64,32'
    """
    board = _core.soup(
        _arguments.count("width", width),
        _arguments.count("height", width if height is None else height),
        os.urandom(12).hex() if seed is None else _arguments.seed(seed),
        _arguments.real("density", density),
        _arguments.text("symmetry", symmetry),
        _arguments.text("rule", rule),
        _arguments.memory(memory),
    )
    return wrap(board).replace(rule=rule, edges=edges)
