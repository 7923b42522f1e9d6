"""A right solution of the exercise in each language, as LeetCode shows it."""

import functools
import shutil
import subprocess
from pathlib import Path

import pytest
from boards import UNDER_WINE

TOOLS = {"py": "python3", "cpp": "g++", "java": "javac", "js": "node"}


@functools.cache
def works(tool):
    """macOS has a `javac` whose one job is to say that Java is missing."""
    return shutil.which(tool) and not subprocess.call([tool, "--version"])


def right_solution(language):
    if UNDER_WINE and language != "py":
        pytest.skip("does not apply: Wine has only Python")
    if not works(TOOLS[language]):
        pytest.skip(f"{TOOLS[language]} is not installed")
    return (Path(__file__).parent / f"solutions/right.{language}.txt").read_text()


def changed(text, *changes):
    """With each (old, new) made, all over."""
    for old, new in changes:
        assert old in text, old
        text = text.replace(old, new)
    return text
