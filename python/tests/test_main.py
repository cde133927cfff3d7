"""`python -m nimtab` runs the program of its own wheel."""

import os
import subprocess
import sys
import zipfile
from pathlib import Path

import pytest

import nimtab


def program(path, word):
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(f'#!/bin/sh\necho {word} "$@"\n')
    path.chmod(0o755)
    return path


def wheel(folder):
    """A stand-in for a release's wheel, with the real `__main__.py`."""
    path = folder / "nimtab-0-py3-none-any.whl"
    with zipfile.ZipFile(path, "w") as archive:
        archive.write(Path(nimtab.__file__).with_name("__main__.py"), "nimtab/__main__.py")
        archive.write(program(folder / "program", "own"), "nimtab-0.data/scripts/nimtab")
        for name, text in {
            "nimtab/__init__.py": "",
            "nimtab-0.dist-info/METADATA": "Metadata-Version: 2.1\nName: nimtab\nVersion: 0\n",
            "nimtab-0.dist-info/WHEEL": "Wheel-Version: 1.0\nRoot-Is-Purelib: true\n",
        }.items():
            archive.writestr(name, text)
        size = (folder / "program").stat().st_size
        record = [f"{name},,{size if 'scripts' in name else ''}\n" for name in archive.namelist()]
        archive.writestr("nimtab-0.dist-info/RECORD", "".join(record))
    return path


@pytest.mark.parametrize("option", ["--target", "--prefix"])
def test_it_finds_its_own_program_wherever_pip_has_put_it(tmp_path, option):
    folder = tmp_path / "deep" / "folder"
    pip = [sys.executable, "-m", "pip", "install", "--no-index", "--ignore-installed"]
    subprocess.run([*pip, option, folder, wheel(tmp_path)], check=True, timeout=60)
    program(tmp_path / "bin" / "nimtab", "stranger")
    site = next(folder.glob("**/nimtab-0.dist-info")).parent

    def run():
        command, variables = [sys.executable, "-m", "nimtab", "info"], {"PYTHONPATH": str(site)}
        return subprocess.run(command, env=os.environ | variables, capture_output=True, timeout=60)

    assert run().stdout == b"own info\n"
    (folder / "bin" / "nimtab").unlink()
    assert b"has no program" in run().stderr
