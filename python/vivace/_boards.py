"""Lists and arrays as buffers of cells, which the extension module reads and writes directly.

NumPy is optional, and slow to import, so it is only imported for a call that returns an array.
"""

import math
import sys
from collections.abc import Callable, Sequence
from typing import Any

from . import _core
from ._errors import Error

_INTEGER_FORMATS = frozenset("?bBhHiIlLqQnN")
_CPU_DEVICES = (1, 3)  # In DLPack: ordinary memory, and that pinned for a GPU.
_BFLOAT = "bfloat16"  # NumPy has none, so they are records with one field of this name.
_MOST_DIMENSIONS = 64  # As in NumPy.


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


def adopt(board: Any) -> Any:
    """An array in the form that this module takes, NumPy's or a memoryview, on the same memory."""
    if is_numpy(board) or isinstance(board, list | tuple):
        return board
    try:
        view = memoryview(board)
    except TypeError:
        return _from_dlpack(board) if hasattr(board, "__dlpack__") else board
    if view.format.lstrip("@=<") in _INTEGER_FORMATS and view.ndim <= 3:
        return view
    require_numpy(f"a buffer of format {view.format!r} and shape {view.shape}")
    import numpy as np

    return np.asarray(view)


def _from_dlpack(tensor: Any) -> Any:
    require_numpy("DLPack")
    import numpy as np

    if tensor.__dlpack_device__()[0] not in _CPU_DEVICES:
        raise Error("the tensor is not on the CPU; move it there, as by .cpu()")
    try:
        array, is_bfloat = _core.from_dlpack(tensor.__dlpack__())
    except BufferError:
        return np.from_dlpack(tensor)  # A read-only tensor comes only by the newer protocol.
    return array.view([(_BFLOAT, "u2")]) if is_bfloat else array


def float_type(board: Any) -> Any:
    """The dtype that holds its values, if it is an array of floats."""
    if not is_numpy(board):
        return None
    if board.dtype.names == (_BFLOAT,):
        return sys.modules["numpy"].dtype("f4")
    return board.dtype if board.dtype.kind == "f" else None


def _integers_of(array: Any, name: str, states: int, *, is_read: bool = True) -> Any:
    """A NumPy array if the library can use it as it lies, and else a copy that it can."""
    if array.dtype.kind not in "biu" and float_type(array) is None:
        raise TypeError(
            f"the array's dtype is {array.dtype}, but cells must be bools, integers or floats; "
            "make it with dtype=numpy.uint8, or keep the result of .astype(numpy.uint8)"
        )
    if hasattr(array, "mask") and array.mask.any():
        raise Error("the array has masked cells, which are neither 0 nor 1; use .filled(0)")
    if array.dtype.kind in "biu":
        is_loadable = array.dtype.isnative and array.flags.aligned
        return array if is_loadable else array.astype(array.dtype.newbyteorder("="))
    import numpy as np

    if not is_read:
        return np.empty(array.shape, "u1")
    if array.dtype.names:
        array = (array[_BFLOAT].astype("u4") << 16).view("f4")
    with np.errstate(invalid="ignore"):
        cells = array.astype("u1")
    if cells.size and (cells.max() >= states or (cells != array).any()):
        place = np.unravel_index(np.argmax((cells != array) | (cells >= states)), array.shape)
        raise _no_state(name + "".join(f"[{index}]" for index in place), array[place], states)
    return cells


def _shape_of(board: Any, *, is_stack: bool) -> tuple[int, ...]:
    if not (is_numpy(board) or isinstance(board, memoryview)):
        raise TypeError(f"a board must be a list of lists or an array, not {type(board).__name__}")
    shape: tuple[int, ...] = board.shape or ()
    if len(shape) < 2 or (len(shape) > 2 and not is_stack):
        stack = ", and a stack (..., height, width)" if is_stack else ""
        raise Error(f"the array's shape is {shape}, but a board is (height, width){stack}")
    return shape


def _check_no_overlap(array: Any) -> None:
    """As the library does, for an array of which it will see only a copy."""
    covered = array.itemsize
    for stride, size in sorted(zip(map(abs, array.strides), array.shape, strict=True)):
        if size > 1 and stride < covered and array.size:
            raise Error("the array's strides make its cells overlap in memory; step a copy")
        covered += stride * (size - 1)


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
        shape = _as_stack(self.shape) if len(self.shape) > 2 else (1, *self.shape)[-2:]
        if self.cells:
            return shaped(self.cells, shape)
        # Unlike a cast, ctypes can describe a shape with a 0 in it.
        import ctypes

        array: Any = ctypes.c_uint8
        for length in reversed(shape):
            array *= length
        return memoryview(array())

    def write_back(self) -> None:
        """Keeps the rows, which the caller may hold too, and keeps bools and floats so."""
        width = self.shape[-1]
        for index, (row, _) in enumerate(self._rows.values()):
            cells = self.cells[index * width : (index + 1) * width]
            if len(self._states) == 2 and _is_bool(row[0]):
                row[:] = map(bool, cells)
            else:
                row[:] = map(float, cells) if _is_float(row[0]) else cells

    def _add(self, part: Any, name: str, depth: int) -> None:
        self._check_sequence(part, name, depth)
        if depth + 1 < len(self._lengths):
            for index, item in enumerate(part):
                self._add(item, f"{name}[{index}]", depth + 1)
            return
        if self._is_read:
            self.cells += _cells_of_row(part, name, self._states)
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


def _cells_of_row(row: Any, name: str, states: bytes) -> bytes:
    try:
        # Through an iterator, because bytes() would copy the raw memory of an array.
        cells = bytes(row if isinstance(row, list) else iter(row))
        if not cells.translate(None, states):
            return cells
    except (TypeError, ValueError):
        pass
    return bytes(_cell(value, name, index, len(states)) for index, value in enumerate(row))


def _is_float(value: object) -> bool:
    return isinstance(value, float | getattr(sys.modules.get("numpy"), "floating", float))


def _is_bool(value: object) -> bool:
    return isinstance(value, bool | getattr(sys.modules.get("numpy"), "bool_", bool))


def _state_names(states: int) -> str:
    return "0 or 1" if states == 2 else f"from 0 to {states - 1}"


def _no_state(name: str, shown: object, states: int) -> Error:
    return Error(f"{name} holds {shown!s}, but a cell must be {_state_names(states)}")


def _cell(value: Any, row: str, index: int, states: int) -> int:
    if _is_float(value):
        if not (0 <= value < states and value == int(value)):
            raise _no_state(f"{row}[{index}]", value, states)
    elif not _is_bool(value) and (not hasattr(value, "__index__") or is_numpy(value)):
        raise TypeError(
            f"{row}[{index}] is {value!r:.40}, but a cell must be a number, "
            f"{_state_names(states)}, or a bool"
        )
    elif not 0 <= int(value) < states:
        raise _no_state(f"{row}[{index}]", _core.abbreviated(int(value)), states)
    return int(value)


class Memory:
    """A board or a stack as memory that the library can use: its own, or else a copy.

    It has been through `adopt`. The view has at most three dimensions.
    """

    __slots__ = ("_copy", "_given", "shape", "view")

    def __init__(
        self, given: Any, name: str, states: int, *, writable: bool, is_read: bool = True
    ) -> None:
        self._given = given
        self._copy: Any = None
        if isinstance(given, list) or (isinstance(given, tuple) and not writable):
            dimensions = max(len(_first_lengths(given)), 2)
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
        self.shape = _shape_of(given, is_stack=True)
        if writable and not (given.flags.writeable if is_numpy(given) else not given.readonly):
            raise Error(
                "the array is read-only, so it cannot change in place; step a .copy() of it"
            )
        cells = _integers_of(given, name, states, is_read=is_read) if is_numpy(given) else given
        if len(self.shape) > 3:
            cells = cells.reshape(_as_stack(self.shape))
        if (
            writable
            and cells is not given
            and not sys.modules["numpy"].may_share_memory(cells, given)
        ):
            _check_no_overlap(given)
            self._copy = cells
        self.view = memoryview(cells)

    def write_back(self) -> None:
        if isinstance(self._copy, Nested):
            self._copy.write_back()
        elif self._copy is not None:
            cells = self._copy.reshape(self.shape)
            if self._given.dtype.names:
                self._given[_BFLOAT] = cells.astype("f4").view("u4") >> 16
            else:
                self._given[...] = cells


def _as_stack(shape: tuple[int, ...]) -> tuple[int, ...]:
    return (math.prod(shape[:-2]), *shape[-2:])


def count_boards(board: Any) -> int | None:
    """None unless it is a stack."""
    shape = (
        _first_lengths(board) if isinstance(board, list | tuple) else getattr(board, "shape", ())
    )
    return math.prod(shape[:-2]) if len(shape) > 2 else None


def _first_lengths(part: Any) -> list[int]:
    """The shape of nested lists, going by the first item of each."""
    lengths: list[int] = []
    while isinstance(part, list | tuple) and len(lengths) < _MOST_DIMENSIONS:
        lengths.append(len(part))
        part = part[0] if part else None
    return lengths


def view_of_row(row: Any, name: str) -> memoryview:
    if is_numpy(row) and row.ndim == 1:
        return memoryview(_integers_of(row, name, 2)[None])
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
    board = adopt(board)
    if hasattr(board, "__array__") and not is_numpy(board):
        board = board.__array__()
    _shape_of(board, is_stack=False)
    if is_numpy(board):
        board = _integers_of(board, "board", states)
        if 0 in board.strides or not board.flags.writeable:  # It may be broadcast.
            board = board.copy()
    return _core.from_array(memoryview(board), model)
