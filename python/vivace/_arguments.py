"""Checks that give a wrong argument a message which names it."""

import operator
import os
from collections.abc import Callable, Iterable
from typing import TYPE_CHECKING, Literal, SupportsIndex, TypeAlias

from . import _core
from ._errors import Error

if TYPE_CHECKING:
    import numpy as np

Rng: TypeAlias = "SupportsIndex | np.random.Generator | None"
Path: TypeAlias = str | bytes | os.PathLike[str] | os.PathLike[bytes]
Rect: TypeAlias = tuple[int, int, int, int]
Memory: TypeAlias = int | str
Progress: TypeAlias = Callable[[int, int], object]
Engine: TypeAlias = Literal["auto", "reference", "dense", "sparse", "hash", "gpu", "blocks"]
Theme: TypeAlias = Literal["dark", "light"]

MOST_THREADS = 1024
INT32_MAX = 2**31 - 1
INT64_MAX = 2**63 - 1


def whole(name: str, value: SupportsIndex) -> int:
    """A float is refused, because it may have been rounded: int(1e30) is not 10**30."""
    try:
        return operator.index(value)
    except TypeError:
        fix = "; write 10**6 rather than 1e6" if isinstance(value, float) else ""
        raise TypeError(f"{name} must be an int, not {type(value).__name__}{fix}") from None


def count(name: str, value: SupportsIndex, most: int = INT64_MAX) -> int:
    number = whole(name, value)
    if not 0 <= number <= most:
        raise Error(f"{name} must be from 0 to {most:,}, not {_core.abbreviated(number)}")
    return number


def real(name: str, value: float) -> float:
    if not hasattr(value, "__float__"):
        raise TypeError(f"{name} must be a number, not {type(value).__name__}")
    return float(value)


def text(name: str, value: object) -> str:
    if not isinstance(value, str):
        raise TypeError(f"{name} must be a str, not {type(value).__name__}")
    value.encode()  # A lone surrogate fails here, with Python's own explanation.
    return value


def optional_text(name: str, value: object) -> str | None:
    return None if value is None else text(name, value)


def seed(value: str | int) -> str:
    return text("seed", value) if isinstance(value, str) else str(whole("seed", value))


def numbers(name: str, value: Iterable[SupportsIndex], parts: tuple[str, ...]) -> tuple[int, ...]:
    items = tuple(value) if isinstance(value, Iterable) else ()
    if len(items) != len(parts):
        raise TypeError(f"{name} must be ({', '.join(parts)}), not {value!r:.60}")
    return tuple(whole(part, item) for part, item in zip(parts, items, strict=True))


def place(value: Iterable[SupportsIndex]) -> tuple[int, int]:
    x, y = numbers("a cell", value, ("x", "y"))
    return x, y


def rect(value: Iterable[SupportsIndex]) -> Rect:
    x, y, width, height = numbers("area", value, ("x", "y", "width", "height"))
    if width < 0 or height < 0:
        raise Error("area is (x, y, width, height), whose width and height must be 0 or more")
    return x, y, width, height


def memory(value: Memory) -> int:
    return _core.parse_bytes(value) if isinstance(value, str) else count("memory", value)


def time_limit(value: float | None) -> float:
    """The library takes 0 for none."""
    if value is not None and not real("time_limit", value) > 0:
        raise Error("time_limit must be a number of seconds above 0, or None")
    return float(value or 0)


def progress(value: Progress | None) -> Progress | None:
    if value is not None and not callable(value):
        raise TypeError(f"progress must be a function of (done, total), not {type(value).__name__}")
    return value


def random_updates(synchrony: float, noise: float, rng: Rng) -> _core.RandomUpdates | None:
    """A Generator gives 64 bits to each call that needs them."""
    if synchrony == 1 and noise == 0:
        return None
    if hasattr(rng, "integers"):
        rng = rng.integers(2**64, dtype="uint64")  # type: ignore[union-attr]
    if rng is not None and not hasattr(rng, "__index__"):
        raise TypeError(f"rng must be an int, a NumPy Generator or None, not {type(rng).__name__}")
    number = None if rng is None else str(whole("rng", rng))
    return _core.random_updates(real("synchrony", synchrony), real("noise", noise), number)


def universe(
    engine: Engine = "auto",
    threads: int = 0,
    limit: Memory = 0,
    device: int | None = None,
    random: _core.RandomUpdates | None = None,
) -> _core.UniverseOptions:
    return _core.universe_options(
        text("engine", engine),
        count("threads", threads, MOST_THREADS),
        memory(limit),
        None if device is None else count("device", device, INT32_MAX),
        random,
    )


def step_options(
    generations: SupportsIndex,
    rule: str | Iterable[str],
    edges: str,
    threads: int,
    boards: int | None = None,
    random: _core.RandomUpdates | None = None,
    start: SupportsIndex = 0,
) -> _core.StepOptions:
    """Only a stack, which has a number of `boards`, may have a rule for each."""
    rules: dict[str, int] = {}  # Each is read only once.
    choices = None
    if boards is not None and isinstance(rule, Iterable) and not isinstance(rule, str | bytes):
        choices = [rules.setdefault(text("each rule", one), len(rules)) for one in rule]
        if len(choices) != boards:
            raise Error(
                f"there are {len(choices)} rules for {boards} boards; "
                "give one rule, or one for each"
            )
    elif isinstance(rule, list | tuple):
        raise TypeError(
            f"rule must be a str, not {type(rule).__name__}; only a stack, of shape "
            "(boards, height, width), takes a rule for each board"
        )
    else:
        rules[text("rule", rule)] = 0
    return _core.step_options(
        whole("generations", generations),
        list(rules),
        choices,
        text("edges", edges),
        count("threads", threads, MOST_THREADS),
        random,
        whole("start", start),
    )


def output(file: Path) -> bytes:
    """Raises FileNotFoundError, as `open` would, if the folder is missing."""
    name = os.fsencode(file)
    if b"\0" in name:
        raise Error(f"{file!r}: a file name cannot hold a null byte")
    os.stat(os.path.dirname(file) or os.curdir)
    return name


def overrides(
    rule: str | None, edges: str | None, size: tuple[int, int] | None
) -> tuple[str | None, str | None, str | None]:
    sides = None if size is None else numbers("size", size, ("width", "height"))
    return (
        optional_text("rule", rule),
        optional_text("edges", edges),
        None if sides is None else "x".join(str(count("size", side)) for side in sides),
    )
