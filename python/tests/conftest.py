"""Keeps every test away from the user's own tables."""

import os

import pytest


@pytest.fixture(autouse=True)
def _own_folders(tmp_path, tmp_path_factory, monkeypatch):
    data = tmp_path_factory.mktemp("data")
    for name in [name for name in os.environ if name.startswith("NIMTAB_")]:
        monkeypatch.delenv(name)
    monkeypatch.setenv("XDG_DATA_HOME", str(data / "home"))
    monkeypatch.setenv("XDG_DATA_DIRS", str(data / "system"))
    monkeypatch.chdir(tmp_path)
