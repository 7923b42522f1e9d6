"""The separate parts of a pattern."""

from __future__ import annotations

from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Literal

from . import _arguments

if TYPE_CHECKING:
    from ._pattern import Pattern


@dataclass(frozen=True, kw_only=True)
class Object:
    """A part that `Pattern.objects` found, and what it does when it is left alone on the plane."""

    kind: Literal["still life", "oscillator", "spaceship", "unknown"]
    summary: str = field(repr=False)
    """One line for people, which `str` gives too."""
    apgcode: str | None
    name: str | None
    period: int | None
    dx: int | None
    """How far it moves rightward in a period."""
    dy: int | None
    """How far it moves downward in a period."""
    bounds: _arguments.Rect
    """(x, y, width, height)."""
    pattern: Pattern = field(repr=False)
    """Its cells, where they are, on the unbounded plane."""

    def __str__(self) -> str:
        return self.summary


@dataclass(frozen=True)
class Match:
    """A place where `Pattern.find` met what it sought: advanced by `phase`, and then turned."""

    bounds: _arguments.Rect
    """(x, y, width, height)."""
    orientation: str
    """identity, rotate_90, rotate_180, rotate_270, flip_x, flip_y, transpose or antitranspose."""
    phase: int
