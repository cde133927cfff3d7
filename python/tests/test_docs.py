import contextlib
import doctest
import os
import re
import signal
import subprocess
import sys
from pathlib import Path

import pytest

import nimtab

MANUAL = Path(__file__).parents[2] / "docs" / "manual"
BLOCK = re.compile(r"^```python\n(.*?)^```", re.MULTILINE | re.DOTALL)


def blocks():
    for page in sorted(MANUAL.glob("*.md")):
        text = page.read_text("utf-8")
        for found in BLOCK.finditer(text):
            line = text.count("\n", 0, found.start()) + 1
            yield pytest.param(found[1], id=f"{page.name}:{line}")


@pytest.mark.parametrize("block", list(blocks()))
def test_each_block_of_the_manual_runs(block):
    run = subprocess.run([sys.executable, "-c", block], capture_output=True, text=True, timeout=120)
    assert run.returncode == 0, run.stderr


def test_the_commands_that_start_a_cluster_solve_a_board(tmp_path):
    text = (MANUAL / "cluster.md").read_text("utf-8")
    script = re.search(r"```sh\n(dask scheduler.*?)```", text, re.DOTALL)[1]
    shell = subprocess.Popen(["bash", "-ec", script], cwd=tmp_path, start_new_session=True)
    try:
        assert shell.wait(timeout=120) == 0
    finally:
        with contextlib.suppress(ProcessLookupError):
            os.killpg(shell.pid, signal.SIGKILL)
    assert len(nimtab.verify(tmp_path / "tables")) == 1


def test_the_example_in_the_docstring_holds():
    assert doctest.testmod(nimtab) == (0, 3)


def test_every_public_name_has_a_docstring():
    for name in nimtab.__all__:
        item = getattr(nimtab, name)
        methods = [member for key, member in vars(item).items() if not key.startswith("_")]
        assert all(each.__doc__ for each in [item, *filter(callable, methods)]), name
