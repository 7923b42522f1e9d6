"""The one way from a file or a text to a pattern."""

import os
from typing import Any

from . import _arguments, _core, _errors


def load(source: int | bytes, name: bytes, given: dict[str, Any]) -> _core.Pattern:
    """`source` is a descriptor or the content. `given` has any of the arguments of `read`."""
    folders = [os.path.dirname(name) or b"."] if "file" in given else []
    if given.get("rules") is not None:
        folders.append(os.fsencode(given["rules"]))
    keep_states, threshold = given.get("keep_states"), given.get("threshold")
    pattern, notes = _core.load(
        source,
        name,
        _arguments.optional_text("format", given.get("format")),
        _arguments.count("pick", given.get("pick", 0)),
        _arguments.memory(given.get("memory", 0)),
        *_arguments.overrides(given.get("rule"), given.get("edges"), given.get("size")),
        None if keep_states is None else bool(keep_states),
        folders,
        None if threshold is None else _arguments.real("threshold", threshold),
        bool(given.get("dither")),
        bool(given.get("invert")),
        _arguments.count("width", given.get("width", 0)),
    )
    _errors.warn(notes)
    return pattern


def parse(text: str | bytes, given: dict[str, Any]) -> _core.Pattern:
    content = text if isinstance(text, bytes) else _arguments.text("text", text).encode()
    try:
        return load(content, b"text", given)
    except _errors.Error:
        if os.path.isfile(content):
            raise _errors.Error(f"{text!r} is a file's name; use vivace.read() for it") from None
        raise
