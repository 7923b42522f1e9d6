"""Installs the finished release build, the one that VIVACE_BIN is in, outside the checkout."""

import os
import subprocess
from pathlib import Path

import pytest

BUILD = Path(os.environ.get("VIVACE_BIN", Path(__file__).parents[2] / "build/release/bin")).parent


@pytest.fixture(scope="session")
def run():
    def succeed(*command, **options):
        done = subprocess.run(command, capture_output=True, text=True, timeout=600, **options)
        assert done.returncode == 0, done.stdout + done.stderr
        return done

    return succeed


@pytest.fixture(scope="session")
def prefix(run, tmp_path_factory):
    """It is moved after installing, as a packager's would be."""
    folder = tmp_path_factory.mktemp("install")
    run("cmake", "--install", BUILD, "--prefix", folder / "staged")
    return (folder / "staged").rename(folder / "moved")
