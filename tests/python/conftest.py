"""These tests use the installed package. `./dev test python` installs the wheel for them."""

import pytest


@pytest.fixture(autouse=True)
def fresh_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
