"""A right solution of the exercise in each language, as LeetCode shows it."""

import shutil
from pathlib import Path

import pytest

TOOLS = {"py": "python3", "cpp": "g++", "java": "javac", "js": "node"}


def right_solution(language):
    if not shutil.which(TOOLS[language]):
        pytest.skip(f"{TOOLS[language]} is not installed")
    return (Path(__file__).parent / f"solutions/right.{language}.txt").read_text()


def changed(text, *changes):
    """With each (old, new) made, all over."""
    for old, new in changes:
        assert old in text, old
        text = text.replace(old, new)
    return text
