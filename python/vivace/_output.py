"""The ways out of a pattern: arrays, text, files and pictures."""

from __future__ import annotations

import io
import os
from typing import IO, TYPE_CHECKING, Any, SupportsIndex

from . import _arguments, _boards, _core, _errors, _notebook

if TYPE_CHECKING:
    import numpy as np
    from numpy.typing import DTypeLike, NDArray
    from typing_extensions import Self


class PatternOutput:
    """The base of `Pattern`."""

    __slots__ = ("_value",)
    _value: _core.Pattern

    def to_numpy(self, area: _arguments.Rect | None = None) -> NDArray[np.uint8]:
        """A new array of 0 and 1, indexed [y, x].

        It covers `area` (x, y, width, height), else the whole board, else the bounds.
        """
        _boards.require_numpy("to_numpy()")
        import numpy as np

        x, y, width, height = self._matrix_area(area, cell_bytes=1)
        array = np.empty((height, width), np.uint8)
        _core.paint(self._value, x, y, array.data)
        return array

    def to_list(self, area: _arguments.Rect | None = None) -> list[list[int]]:
        """As `to_numpy`, but a list of rows."""
        x, y, width, height = self._matrix_area(area, cell_bytes=9)
        cells = bytearray(width * height)
        if cells:
            _core.paint(self._value, x, y, _boards.shaped(cells, (height, width)))
        return [list(cells[row * width : (row + 1) * width]) for row in range(height)]

    def _matrix_area(self, area: _arguments.Rect | None, cell_bytes: int) -> _arguments.Rect:
        if area is None:
            size = self._value.size()
            area = (0, 0, *size) if size else self._value.bounds() or (0, 0, 0, 0)
        x, y, width, height = _arguments.rect(area)
        _core.check_matrix_fits(width, height, cell_bytes)
        return x, y, width, height

    def to_string(self, format: str = "rle") -> str:
        """What `save` would write as "rle", "cells", "mc", "life106", "json" or "csv"."""
        if _arguments.text("format", format).lower() in ("pbm", "npy"):
            raise _errors.Error(f"format: {format} is binary, not text; use save() to write it")
        return _core.spell(self._value, format).decode()

    def save(self, file: _arguments.Path, *, format: str | None = None) -> None:
        """Replaces `file` atomically. The format follows its extension, and ".gz" compresses.

        It raises `Error` if the pattern was read from `file`, and something there would be lost.
        """
        if os.fsdecode(file).lower().endswith((".png", ".gif", ".svg", ".mp4", ".webm")):
            raise _errors.Error(f"{os.fsdecode(file)}: for a picture use render(), not save()")
        name = _arguments.output(file)
        _errors.warn(_core.save(self._value, name, _arguments.optional_text("format", format)))

    def to_png(
        self,
        *,
        scale: float = 0,
        theme: _arguments.Theme = "dark",
        grid_lines: bool = True,
        area: _arguments.Rect | None = None,
        trail: Self | None = None,
    ) -> bytes:
        """What `render` would put in a ".png" file."""
        options = _render_options(scale, theme, grid_lines, area, trail)
        return _core.picture(self._value, "png", options, None)

    def render(
        self,
        file: _arguments.Path | IO[bytes],
        *,
        format: str | None = None,
        scale: float = 0,
        theme: _arguments.Theme = "dark",
        grid_lines: bool = True,
        area: _arguments.Rect | None = None,
        frames: int = 0,
        every: SupportsIndex = 1,
        fps: float = 0,
        hold: float = 0,
        trail: Self | None = None,
        progress: _arguments.Progress | None = None,
    ) -> None:
        """Draws a picture (".png", ".svg"), a looping ".gif", or with ffmpeg ".mp4" or ".webm".

        An ".html" file is a web page with the player; it takes only `theme`, `every` and `fps`.

        Args:
            file: A name, which is replaced atomically, or a binary file object.
            format: For a file object, such as "gif". By default it is told from the object's name,
                else it is "gif" with more than one of `frames`, else "png".
            scale: Pixels per cell: a whole number, or 1/2, 1/4... 0 picks one that suits a screen.
            area: (x, y, width, height); by default the board, else all cells of every frame.
            frames: 0 means a seamless loop if the pattern repeats, or until it freezes, else 100.
            every: Generations from one frame to the next.
            fps: Frames a second, up to 50, or 120 in a video; 0 picks a pace.
            hold: Seconds to show the first frame, and the last.
            trail: Cells to shade, such as an `envelope`. In a GIF it grows, so `Pattern()` will do.
        """
        options = _render_options(scale, theme, grid_lines, area, trail, frames, every, fps, hold)
        callback = _arguments.progress(progress)
        if isinstance(file, str | bytes | os.PathLike):
            if format is not None:
                raise _errors.Error("format is for a file object; a name's extension chooses it")
            _core.render(self._value, _arguments.output(file), options, callback)
        else:
            kind = _picture_format(file, format, "gif" if frames > 1 else "png")
            file.write(_core.picture(self._value, kind, options, callback))

    def show(
        self,
        *,
        speed: float = 10,
        autoplay: bool = True,
        explain: bool = False,
        theme: _arguments.Theme | None = None,
        height: int = 320,
    ) -> _notebook.Player | None:
        """Puts a player in the notebook. It needs no kernel and no network, and adds 1.5 MB to it.

        Outside Jupyter it returns an object with `_repr_html_`, for other notebooks to show.

        Args:
            speed: Generations a second.
            explain: Start with each cell's neighbours and fate on show.
            theme: By default, the reader's system chooses.
            height: In pixels.
        """
        page = _core.page(
            self._value,
            _arguments.optional_text("theme", theme),
            _arguments.real("speed", speed),
            bool(autoplay),
            bool(explain),
        )
        pixels = _arguments.count("height", height)
        picture = self.to_png(theme=theme or "dark")
        return _notebook.shown(_notebook.Player(page.decode(errors="replace"), pixels, picture))

    def __array__(self, dtype: DTypeLike | None = None, copy: bool | None = None) -> NDArray[Any]:
        if copy is False:
            raise _errors.Error("a Pattern holds its cells packed, so an array of them is a copy")
        return self.to_numpy().astype(dtype or "uint8", copy=False)

    def _repr_png_(self) -> bytes:
        return self.to_png()


def _picture_format(file: object, format: str | None, fallback: str) -> str:
    """The format to draw into a file object."""
    if isinstance(file, io.TextIOBase) or not hasattr(file, "write"):
        raise TypeError(f"file must be a name or a binary file object, not {type(file).__name__}")
    if format is not None:
        return _arguments.text("format", format)
    name = getattr(file, "name", None)
    extension = os.path.splitext(os.fsdecode(name))[1] if isinstance(name, str | bytes) else ""
    return extension[1:] or fallback


def _render_options(
    scale: float,
    theme: _arguments.Theme,
    grid_lines: bool,
    area: _arguments.Rect | None,
    trail: PatternOutput | None,
    frames: int = 0,
    every: SupportsIndex = 1,
    fps: float = 0,
    hold: float = 0,
) -> _core.RenderOptions:
    if not isinstance(trail, PatternOutput | None):
        raise TypeError(f"trail must be a Pattern, not {type(trail).__name__}")
    return _core.render_options(
        _arguments.real("scale", scale),
        _arguments.text("theme", theme),
        bool(grid_lines),
        None if area is None else _arguments.rect(area),
        _arguments.count("frames", frames),
        _arguments.whole("every", every),
        _arguments.real("fps", fps),
        None if trail is None else trail._value,
        _arguments.real("hold", hold),
    )
