"""Advancing the caller's own lists and arrays."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any, Literal, SupportsIndex, TypeAlias, overload

from . import _arguments, _boards, _core
from ._errors import Error, MemoryLimitError

if TYPE_CHECKING:
    import numpy as np
    from numpy.typing import NDArray

    Board: TypeAlias = list[list[Any]] | NDArray[np.integer[Any] | np.bool_] | memoryview


@overload
def step(
    board: Board,
    generations: SupportsIndex = 1,
    *,
    rule: str = "B3/S23",
    edges: Literal["dead", "wrap"] = "dead",
    threads: int = 0,
    populations: Literal[False] = False,
    progress: _arguments.Progress | None = None,
) -> None: ...


@overload
def step(
    board: Board,
    generations: SupportsIndex = 1,
    *,
    rule: str = "B3/S23",
    edges: Literal["dead", "wrap"] = "dead",
    threads: int = 0,
    populations: Literal[True],
    progress: _arguments.Progress | None = None,
) -> NDArray[np.int64]: ...


def step(
    board: Any,
    generations: SupportsIndex = 1,
    *,
    rule: str = "B3/S23",
    edges: str = "dead",
    threads: int = 0,
    populations: bool = False,
    progress: _arguments.Progress | None = None,
) -> NDArray[np.int64] | None:
    """Replaces `board`, in place, by its next generation or a later one.

    Args:
        board: A list of lists, or an array of bools or integers in any layout, holding 0 and 1.
            A third dimension in front makes it a stack of separate boards.
        generations: How many, of any size.
        rule: Such as "B36/S23" or "HighLife". B0 rules need a `Pattern`.
        edges: "dead" for dead cells beyond the board, or "wrap" for a torus.
        threads: At most this many; 0 means one for each core.
        populations: Whether to count the live cells in every generation.
        progress: Called with (done, total) about ten times a second. Raise to cancel.

    Returns:
        None. With `populations`, an int64 array of the counts from the start to the end: of shape
        (generations + 1,) for a board, and (boards, generations + 1) for a stack.

    On any error, and when Ctrl-C cuts it short, `board` is unchanged.

    >>> board = [[0, 1, 0], [0, 0, 1], [1, 1, 1], [0, 0, 0]]
    >>> step(board)
    >>> board
    [[0, 0, 0], [1, 0, 1], [0, 1, 1], [0, 1, 0]]
    """
    count = _arguments.whole("generations", generations)
    options = (
        count,
        _arguments.text("rule", rule),
        _arguments.text("edges", edges),
        _arguments.count("threads", threads, _arguments.MOST_THREADS),
        _arguments.progress(progress),
    )
    if isinstance(board, list):
        nested = _boards.Nested(board, 3 if _is_stack(board) else 2, in_place=True)
        series = _new_series(nested.shape, count) if populations else None
        _core.step(nested.view(), *options, series if nested.cells else None)
        nested.write_back()
        return series

    view = _writable_view(board)
    series = _new_series(view.shape or (), count) if populations else None
    if _boards.is_numpy(board) and _boards.needs_native_copy(board):
        native = board.astype(board.dtype.newbyteorder("="))
        _core.step(native, *options, series)
        board[...] = native
    else:
        _core.step(view, *options, series)
    return series


def _is_stack(board: list[Any]) -> bool:
    first = board[0] if board else None
    return isinstance(first, list) and bool(first) and isinstance(first[0], list)


def _writable_view(board: object) -> memoryview:
    if hasattr(board, "advanced"):
        raise TypeError("a Pattern does not change in place; use pattern.advanced(generations)")
    view = _boards.view_of(board, 3)
    if view.readonly:
        raise Error("the array is read-only, so it cannot change in place; step a .copy() of it")
    return view


def _new_series(shape: tuple[int, ...], generations: int) -> NDArray[np.int64]:
    _boards.require_numpy("populations=True")
    import numpy as np

    try:
        # A negative count is refused by the step itself.
        return np.zeros((*shape[:-2], max(generations, 0) + 1), np.int64)
    except (ValueError, MemoryError):
        raise MemoryLimitError(
            f"the populations of {_core.abbreviated(generations)} generations do not fit in "
            "memory; ask for fewer at a time"
        ) from None
