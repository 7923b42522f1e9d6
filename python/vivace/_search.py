"""Patterns made from many others, and patterns found by search."""

from collections.abc import Iterable, Iterator
from typing import SupportsIndex

from . import _arguments, _core
from ._errors import Error
from ._pattern import Pattern, TimeLimitError, unwrap, wrap


def union(patterns: Iterable[Pattern]) -> Pattern:
    """The same as `|` between them all, and quicker. The grid is that of the first.

    >>> glider = parse("glider")
    >>> union(glider.translated(10 * i, 0) for i in range(1000)).population
    5000
    """
    return wrap(_core.union_of([unwrap("each item", pattern) for pattern in patterns]))


def search(
    size: int | tuple[int, int],
    period: SupportsIndex,
    move: tuple[int, int] = (0, 0),
    *,
    symmetry: str = "C1",
    max_population: SupportsIndex | None = None,
    rule: str = "B3/S23",
    time_limit: float | None = None,
    threads: int = 0,
    memory: _arguments.Memory = 0,
    progress: _arguments.Progress | None = None,
) -> Iterator[Pattern]:
    """Each single object of exactly this period whose every generation fits a box, once.

    Args:
        size: (width, height) of the box, or the side of a square.
        move: The cells that it moves rightward and downward in a period.
        symmetry: C1, C2, C4, D2, D4, D8, or one of Catagolue's names such as "D2_+1".
        time_limit: Seconds of searching, after which the iterator raises `TimeLimitError`.

    >>> [ship.identify().name for ship in search((4, 4), 4, move=(1, 1))]
    ['glider']
    """
    sides = size if isinstance(size, Iterable) else (size, size)
    width, height = _arguments.numbers("size", sides, ("width", "height"))
    dx, dy = _arguments.numbers("move", move, ("dx", "dy"))
    if max(abs(dx), abs(dy)) > _arguments.INT64_MAX:
        raise Error("move: nothing moves more than a cell a generation")
    running = _core.search(
        _arguments.count("width", width),
        _arguments.count("height", height),
        _arguments.count("period", period),
        dx,
        dy,
        _arguments.text("symmetry", symmetry),
        None if max_population is None else _arguments.count("max_population", max_population),
        _arguments.text("rule", rule),
        _arguments.time_limit(time_limit),
        _arguments.universe("auto", threads, memory),
    )
    return _results(running, _arguments.progress(progress))


def _results(running: _core.Search, progress: _arguments.Progress | None) -> Iterator[Pattern]:
    """Apart from `search`, so that a wrong argument raises at the call and not at the first use."""
    while (found := running.next(progress)) is not None:
        yield wrap(found)
    if running.is_out_of_time():
        raise TimeLimitError("the time limit came first; there may be more objects")
