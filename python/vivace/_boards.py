"""Lists and arrays as buffers of cells, which the extension module reads and writes directly.

NumPy is optional, and slow to import, so it is only imported for a call that returns an array.
"""

import sys
from collections.abc import Callable, Sequence
from typing import Any

from . import _core
from ._errors import Error

_INTEGER_FORMATS = frozenset("?bBhHiIlLqQnN")


def require_numpy(feature: str) -> None:
    try:
        import numpy  # noqa: F401
    except ImportError as error:
        raise ImportError(
            f"{feature} needs NumPy; install it, as by 'pip install numpy'"
        ) from error


def is_numpy(board: object) -> bool:
    numpy = sys.modules.get("numpy")
    return numpy is not None and isinstance(board, numpy.ndarray)


def needs_native_copy(array: Any) -> bool:
    """Whether the processor cannot load the cells of a NumPy array as they lie."""
    return not (array.dtype.isnative and array.flags.aligned)


def view_of(board: Any, most_dimensions: int) -> memoryview:
    """The memory of an array of bools or integers, in any layout."""
    if is_numpy(board):
        if board.dtype.kind not in "biu":
            raise TypeError(
                f"the array's dtype is {board.dtype}, but cells must be bools or integers; "
                "make it with dtype=numpy.uint8, or keep the result of .astype(numpy.uint8)"
            )
        if hasattr(board, "mask") and board.mask.any():
            raise Error("the array has masked cells, which are neither 0 nor 1; use .filled(0)")
        view = memoryview(board)
    else:
        view = _view_of_buffer(board)
    if not 2 <= view.ndim <= most_dimensions:
        stack = ", and a stack (boards, height, width)" if most_dimensions == 3 else ""
        raise Error(f"the array's shape is {view.shape}, but a board is (height, width){stack}")
    return view


def _view_of_buffer(board: Any) -> memoryview:
    try:
        view = memoryview(board)
    except TypeError:
        raise TypeError(
            f"a board must be a list of lists or a NumPy array, not {type(board).__name__}"
        ) from None
    if view.format.lstrip("@=<") not in _INTEGER_FORMATS:
        raise TypeError(f"the buffer's format is {view.format!r}; cells must be bools or integers")
    return view


def shaped(cells: bytearray, shape: tuple[int, ...]) -> memoryview:
    """The shape must have no 0 in it, which a memoryview cannot describe."""
    return memoryview(cells).cast("B", shape)


class Nested:
    """The cells of nested sequences, checked and copied into one buffer."""

    def __init__(
        self,
        board: Any,
        dimensions: int,
        name: str,
        states: int,
        *,
        in_place: bool,
        is_read: bool = True,
    ) -> None:
        self.cells = bytearray()
        self._name = name
        self._states = bytes(range(states))
        self._is_read = is_read
        self._in_place = in_place
        self._rows: dict[int, tuple[list[Any], str]] = {}
        self._lengths: list[int | None] = [None] * dimensions
        self._add(board, name, 0)
        self.shape = tuple(length or 0 for length in self._lengths)

    def view(self) -> memoryview:
        """A lone row becomes a board of one row."""
        shape = self.shape if len(self.shape) > 1 else (1, *self.shape)
        if self.cells:
            return shaped(self.cells, shape)
        # Unlike a cast, ctypes can describe a shape with a 0 in it.
        import ctypes

        array: Any = ctypes.c_uint8
        for length in reversed(shape):
            array *= length
        return memoryview(array())

    def write_back(self) -> None:
        """Keeps the rows, which the caller may hold too, and keeps two states as bools."""
        width = self.shape[-1]
        for index, (row, _) in enumerate(self._rows.values()):
            cells = self.cells[index * width : (index + 1) * width]
            row[:] = map(bool, cells) if len(self._states) == 2 and _is_bool(row[0]) else cells

    def _add(self, part: Any, name: str, depth: int) -> None:
        self._check_sequence(part, name, depth)
        if depth + 1 < len(self._lengths):
            for index, item in enumerate(part):
                self._add(item, f"{name}[{index}]", depth + 1)
            return
        if self._is_read:
            self.cells += _cells_of_row(part, name, self._states, takes_floats=not self._in_place)
        else:
            self.cells += bytes(len(part))
        if self._in_place and part:
            _, first_name = self._rows.setdefault(id(part), (part, name))
            if first_name != name:
                raise Error(
                    f"{name} is the same list as {first_name}, as [[0] * width] * height makes "
                    "them; give each row its own: [[0] * width for _ in range(height)]"
                )

    def _check_sequence(self, part: Any, name: str, depth: int) -> None:
        kind = type(part).__name__
        if isinstance(part, str) or not (isinstance(part, Sequence) or is_numpy(part)):
            raise TypeError(
                f"{name} is {kind}, but a board is a list of rows, each a list of cells"
            )
        if self._in_place and not isinstance(part, list):
            fix = "join arrays with numpy.stack" if is_numpy(part) else "convert it with list()"
            raise TypeError(f"{name} is {kind}, but rows must be lists to change in place; {fix}")
        if self._lengths[depth] is None:
            self._lengths[depth] = len(part)
        elif self._lengths[depth] != len(part):
            unit = "cells" if depth + 1 == len(self._lengths) else "rows"
            raise Error(
                f"{name} has {len(part)} {unit}, but {self._name}{'[0]' * depth} has "
                f"{self._lengths[depth]}; they must all be equally long"
            )


def _cells_of_row(row: Any, name: str, states: bytes, *, takes_floats: bool) -> bytes:
    try:
        # Through an iterator, because bytes() would copy the raw memory of an array.
        cells = bytes(row if isinstance(row, list) else iter(row))
        if not cells.translate(None, states):
            return cells
    except (TypeError, ValueError):
        if takes_floats:
            row = [int(x) if isinstance(x, float) and x in range(len(states)) else x for x in row]
    return bytes(_cell(value, f"{name}[{index}]", len(states)) for index, value in enumerate(row))


def _is_bool(value: object) -> bool:
    return isinstance(value, bool | getattr(sys.modules.get("numpy"), "bool_", bool))


def _state_names(states: int) -> str:
    return "0 or 1" if states == 2 else f"from 0 to {states - 1}"


def _cell(value: Any, name: str, states: int) -> int:
    if not _is_bool(value) and (not hasattr(value, "__index__") or is_numpy(value)):
        raise TypeError(
            f"{name} is {value!r:.40}, but a cell must be an int, {_state_names(states)}, or a bool"
        )
    if not 0 <= int(value) < states:
        shown = _core.abbreviated(int(value))
        raise Error(f"{name} holds {shown}, but a cell must be {_state_names(states)}")
    return int(value)


class Memory:
    """A board or a stack as memory that the library can use: its own, or else a copy."""

    __slots__ = ("_copy", "_given", "shape", "view")

    def __init__(
        self, given: Any, name: str, states: int, *, writable: bool, is_read: bool = True
    ) -> None:
        self._given = given
        self._copy: Any = None
        if isinstance(given, list) or (isinstance(given, tuple) and not writable):
            dimensions = 3 if _is_stack(given) else 2
            self._copy = Nested(given, dimensions, name, states, in_place=writable, is_read=is_read)
            self.shape: tuple[int, ...] = self._copy.shape
            self.view: memoryview = self._copy.view()
            return
        if hasattr(given, "advanced"):
            raise TypeError(
                "a Pattern does not change in place; use pattern.advanced(generations)"
                if writable
                else "a Pattern is not a matrix; give pattern.to_numpy()"
            )
        self.view = view_of(given, 3)
        self.shape = self.view.shape or ()
        if writable and self.view.readonly:
            raise Error(
                "the array is read-only, so it cannot change in place; step a .copy() of it"
            )
        if is_numpy(given) and needs_native_copy(given):
            self._copy = given.astype(given.dtype.newbyteorder("="))
            self.view = self._copy.data

    def write_back(self) -> None:
        if isinstance(self._copy, Nested):
            self._copy.write_back()
        elif self._copy is not None:
            self._given[...] = self._copy


def count_boards(board: Any) -> int | None:
    """None unless it is a stack."""
    if isinstance(board, list | tuple):
        return len(board) if _is_stack(board) else None
    return len(board) if getattr(board, "ndim", 0) == 3 else None


def _is_stack(board: Any) -> bool:
    first = board[0] if board else None
    return isinstance(first, list | tuple) and bool(first) and isinstance(first[0], list | tuple)


def view_of_row(row: Any, name: str) -> memoryview:
    if is_numpy(row) and row.ndim == 1:
        if needs_native_copy(row):
            row = row.astype(row.dtype.newbyteorder("="))
        return view_of(row[None], 2)
    return Nested(row, 1, name, 2, in_place=False).view()


def converter_to(row: Any) -> Callable[[bytearray], Any]:
    """What makes a row of the same kind from a byte for each cell."""
    if is_numpy(row):
        import numpy as np

        dtype = row.dtype
        return lambda cells: np.frombuffer(cells, np.uint8).astype(dtype, copy=False)
    if len(row) > 0 and _is_bool(row[0]):
        return lambda cells: list(map(bool, cells))
    return list


def pattern_of(board: Any, model: _core.Pattern) -> _core.Pattern:
    """Under the rule of `model`. Nothing is written back, so it takes more than `step` does."""
    if isinstance(board, str | bytes) or hasattr(board, "__fspath__"):
        raise TypeError("Pattern() takes a matrix; use vivace.read(file) or vivace.parse(text)")
    states = model.states()
    if isinstance(board, list | tuple):
        return _core.from_array(Nested(board, 2, "board", states, in_place=False).view(), model)
    if hasattr(board, "__array__"):
        board = _plain_array(board if is_numpy(board) else board.__array__(), states)
    return _core.from_array(view_of(board, 2), model)


def _plain_array(array: Any, states: int) -> Any:
    if array.dtype.kind == "f" and array.ndim == 2:
        # numpy.zeros and numpy.loadtxt give floats unless told otherwise.
        for y, x in zip(*(array != array.clip(0, states - 1).round()).nonzero(), strict=True):
            raise Error(
                f"board[{y}][{x}] holds {array[y, x]}, but a cell must be {_state_names(states)}"
            )
        return array.astype("u1")
    is_broadcast = 0 in array.strides or not array.flags.writeable
    if needs_native_copy(array) or is_broadcast:
        return array.astype(array.dtype.newbyteorder("="), order="C")
    return array
