"""Tables and games reach other processes, by pickle or by fork."""

import copy
import multiprocessing
import os
import pickle
import subprocess
import sys

import pytest

import nimtab


def answer(game):
    if isinstance(game, nimtab.GridTable):
        return repr(game), game.is_whole, game.winning_moves("111/011")
    row = game.best_move("1110111101") if isinstance(game, nimtab.BowlingGame) else None
    return repr(game), game.period, game.values().tolist(), game.winning_moves([9, 30]), row


def from_files():
    nimtab.generate_brom("4x5", tables="mine")
    nimtab.generate_brom("4x5", "normal", tables="mine", packed=True)
    nimtab.generate_heap("0.6", 40_000, tables="mine")
    nimtab.generate_heap("0.777", 3000, tables="mine")
    return [
        nimtab.brom("3x4", tables="mine", progress=lambda _: None),
        nimtab.brom("5x4", "normal", tables="mine", threads=1),
        nimtab.heap("0.6", 100, tables="mine"),
        nimtab.bowling(3, tables="mine"),
    ]


def test_every_kind_survives_pickle_deepcopy_and_a_spawned_pool():
    built_in = [nimtab.brom("5x5"), nimtab.bowling(2)]
    solved = [nimtab.brom("4x4", "normal"), nimtab.heap("0.137"), nimtab.bowling(30, 500)]
    games = [*from_files(), *built_in, *solved, nimtab.brom("6x6")]
    expected = list(map(answer, games))
    assert [whole for _, whole, _ in (expected[0], expected[-1])] == [True, False]
    os.chdir("mine")
    assert [answer(pickle.loads(pickle.dumps(game))) for game in games] == expected
    assert list(map(answer, copy.deepcopy(games))) == expected
    with multiprocessing.get_context("spawn").Pool(2) as pool:
        assert pool.map(answer, games) == expected


def test_a_table_from_a_file_travels_as_a_reference_to_it():
    pickles = list(map(pickle.dumps, from_files()))
    assert max(map(len, pickles)) < 400
    os.rename("mine", "moved")
    for each in pickles:
        with pytest.raises(nimtab.BadTableError, match="cannot be read"):
            pickle.loads(each)


@pytest.mark.skipif(not hasattr(os, "fork"), reason="needs fork")
def test_no_child_hangs_that_is_forked_beside_threads_at_work():
    script = """
import itertools, os, random, signal, threading, nimtab
nimtab.generate_brom("5x5", tables="mine", packed=True)
table, raw = nimtab.brom("5x5", tables="mine"), nimtab.brom("5x5")
boards = [random.getrandbits(25) for _ in range(8)]
expected = [raw.best_move(board) for board in boards]
stop = threading.Event()
def work():
    for board in itertools.takewhile(lambda _: not stop.is_set(), itertools.cycle(boards)):
        table.best_move(board), table.are_winning(boards)
threads = [threading.Thread(target=work) for _ in range(3)]
for thread in threads:
    thread.start()
ends = []
for _ in range(500):
    if (child := os.fork()) == 0:
        signal.alarm(20)
        right = [table.best_move(board) for board in boards] == expected
        os._exit(not right or table.is_winning(boards[0]) != raw.is_winning(boards[0]))
    ends.append(os.waitpid(child, 0)[1])
    if ends[-1]:
        break
stop.set()
assert ends == [0] * 500, ends
"""
    run = subprocess.run([sys.executable, "-c", script], capture_output=True, text=True)
    assert run.returncode == 0, run.stderr
