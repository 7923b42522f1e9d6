"""Where patterns come from: files, text and chance."""

import os
from typing import Literal

from . import _arguments, _core, _errors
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
) -> Pattern:
    """Reads a pattern file, gzipped or not. A file that cannot be opened raises `OSError`.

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
    """
    name = os.fsencode(file)
    folders = [os.path.dirname(name) or b".", *_folders(rules)]
    overrides = _arguments.overrides(rule, edges, size)
    options = _read_options(format, pick, memory, overrides, keep_states, folders)
    with open(file, "rb", buffering=0) as stream:
        # Python waits for a pipe itself, so that Ctrl-C ends the wait.
        source = stream.fileno() if stream.seekable() else stream.readall()
        pattern, notes = _core.load(source, name, *options)
    _errors.warn(notes)
    return wrap(pattern)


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
) -> Pattern:
    """Reads the content of a file, a pasted pattern, an apgcode or a built-in name, as `read` does.

    >>> parse("bo$2bo$3o!") == parse("glider")
    True
    """
    overrides = _arguments.overrides(rule, edges, size)
    options = _read_options(format, pick, memory, overrides, keep_states, _folders(rules))
    pattern, notes = _arguments.parsed(text, options)
    _errors.warn(notes)
    return wrap(pattern)


def _folders(rules: _arguments.Path | None) -> list[bytes]:
    return [] if rules is None else [os.fsencode(rules)]


def _read_options(
    format: str | None,
    pick: int,
    memory: _arguments.Memory,
    overrides: tuple[str | None, str | None, str | None],
    keep_states: bool | None,
    folders: list[bytes],
) -> _arguments.Reading:
    return (
        _arguments.optional_text("format", format),
        _arguments.count("pick", pick),
        _arguments.memory(memory),
        *overrides,
        None if keep_states is None else bool(keep_states),
        folders,
    )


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
