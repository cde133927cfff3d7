import os
import pickle
from pathlib import Path

import numpy as np
import pytest

import brute
import nimtab


def damage(file):
    content = bytearray(file.read_bytes())
    content[4096] ^= 1
    file.write_bytes(content)


@pytest.mark.parametrize("packed", [False, True])
def test_a_generated_board_is_found_and_proved(packed):
    file = nimtab.generate_brom("4x5", "normal", Path("mine"), packed=packed)
    assert (file.parent, "packed" in file.name) == (Path("mine"), packed)
    assert nimtab.verify("mine") == nimtab.verify(file) == [str(file)]
    assert nimtab.verify(tables="mine") == [str(file)]
    table = nimtab.brom("4x5", "normal", tables="mine")
    assert np.count_nonzero(~table.are_winning(np.arange(1 << 20))) == 114_384
    expected = brute.brom_winning_moves(frozenset([(0, 0), (0, 1), (1, 1)]), "normal")
    assert [(str(move), move.cells) for move in table.winning_moves("11/01")] == expected


def test_a_generated_sequence_is_found_and_kept():
    file = nimtab.generate_heap("officers", up_to=500)
    assert file == Path("tables/octal-0.6-500.ntb")
    assert nimtab.heap("0.6").values().tolist() == [brute.grundy("0.6", n) for n in range(501)]
    inode = file.stat().st_ino
    assert nimtab.generate_heap("0.6", 500).stat().st_ino == inode
    assert nimtab.generate_heap("0.6", 500, force=True).stat().st_ino != inode


def test_an_installed_table_is_found():
    file = nimtab.generate_heap("0.6", 77, install=True)
    assert file.parent == Path(os.environ["XDG_DATA_HOME"], "nimtab")
    assert nimtab.heap("0.6").up_to == 77
    with pytest.raises(nimtab.InputError):
        nimtab.generate_heap("0.6", tables="mine", install=True)


def test_the_variable_names_the_only_source_unless_it_is_empty(monkeypatch):
    monkeypatch.setenv("NIMTAB_TABLES", "mine")
    for call in [nimtab.brom, lambda: nimtab.bowling(2), nimtab.verify]:
        with pytest.raises(nimtab.MissingTableError, match="mine"):
            call()
    assert nimtab.generate_brom("2x2").parent == Path("mine")
    monkeypatch.setenv("NIMTAB_TABLES", "")
    assert len(nimtab.verify(checksums_only=True)) == 21


@pytest.mark.parametrize(
    "ask",
    [
        lambda: nimtab.brom("3x4", "normal", tables="it's").is_winning(1),
        lambda: nimtab.heap("0.07", 100, tables="it's").is_winning(2),
        lambda: nimtab.bowling(3, tables="it's").is_winning("111"),
    ],
)
def test_the_remedy_for_a_missing_or_damaged_table_works(ask):
    with pytest.raises(nimtab.MissingTableError) as missing:
        ask()
    file = eval(str(missing.value).split("make one with ")[1])
    assert ask()
    damage(file)
    with pytest.raises(nimtab.BadTableError) as damaged:
        ask()
    assert pickle.loads(pickle.dumps(damaged.value)).path == file
    with pytest.warns(nimtab.TableWarning, match="going on without it"):
        eval(str(damaged.value).split("make it again with ")[1])
    assert ask()


def test_verify_names_every_failure():
    files = [nimtab.generate_brom("3x3"), nimtab.generate_heap("0.6", 100)]
    for file in files:
        damage(file)
    Path("tables/SHA256SUMS").write_text(f"{'0' * 64}  gone.ntb\n")
    with pytest.raises(nimtab.BadTableError) as raised, pytest.warns(nimtab.TableWarning):
        nimtab.verify("tables")
    assert all(str(file) in str(raised.value) for file in [*files, "gone.ntb"])


def test_a_file_that_shrinks_under_a_table_is_an_error():
    file = nimtab.generate_brom("4x5")
    table = nimtab.brom("4x5")
    os.truncate(file, 100)
    with pytest.raises(nimtab.BadTableError):
        table.are_winning(np.arange(1 << 20))


def test_a_file_is_no_folder():
    Path("file").touch()
    with pytest.raises(nimtab.FileError, match="tables="):
        nimtab.generate_brom("2x2", tables="file")
