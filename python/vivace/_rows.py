"""Advancing a board whose rows come and go one by one."""

from collections.abc import Callable, Iterable, Iterator, Sized
from typing import Any, Literal, SupportsIndex

from . import _arguments, _boards, _core
from ._errors import Error


def step_rows(
    rows: Iterable[Any],
    generations: SupportsIndex = 1,
    *,
    rule: str = "B3/S23",
    edges: Literal["dead", "wrap"] = "dead",
    threads: int = 0,
) -> Iterator[Any]:
    """Yields the rows of a later generation, holding about four rows for each generation.

    So the board may be larger than the memory, or have no end.

    Args:
        rows: Each is a list or another sequence of cells, or a one-dimensional NumPy array. They
            are not changed, and are taken only as new rows are asked for. If the first is an array,
            the new ones are arrays of its dtype; otherwise they are lists.
        edges: With "wrap", the first new row depends on the last old one. Then `rows` must have a
            length and take an index, as a list and a `numpy.memmap` do.

    The other arguments are as in `step`.

    >>> list(step_rows(iter([[0, 0, 0], [1, 1, 1], [0, 0, 0]])))
    [[0, 1, 0], [0, 1, 0], [0, 1, 0]]
    """
    options = _arguments.step_options(generations, rule, edges, threads)
    if edges != "wrap":
        stream = iter(rows)
        return _new_rows(_core.RowStepper(options, None), lambda _: next(stream))
    if not isinstance(rows, Sized) or not hasattr(rows, "__getitem__"):
        raise Error(
            "with edges='wrap' the first new row depends on the last old one, so rows cannot be "
            f"{type(rows).__name__}; give a list, a numpy.memmap or another sequence"
        )
    return _new_rows(_core.RowStepper(options, len(rows)), rows.__getitem__)


def _new_rows(stepper: _core.RowStepper, read: Callable[[int], Any]) -> Iterator[Any]:
    convert = None
    while not stepper.is_done():
        y = stepper.wanted_row()
        if y is None:
            yield from map(convert or list, stepper.advance())
            continue
        try:
            row = read(y)
        except StopIteration:
            stepper.end_board()
            continue
        stepper.add_row(_boards.view_of_row(row, f"board[{y}]"))
        convert = convert or _boards.converter_to(row)
