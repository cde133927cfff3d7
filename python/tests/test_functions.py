"""Your own games: the text of a lambda, which nimtab runs, and a function that Python runs."""

import pickle
import random
import signal
import subprocess
import sys
from functools import cache
from itertools import count
from pathlib import Path

import networkx as nx
import numpy as np
import pytest

import nimtab

SPLITS = "lambda n: [n - 1, n - 3] + [[k, n - 2 - k] for k in range(1, n - 2)]"
KNIGHT = "lambda x, y: [(x-2, y+1), (x-2, y-1), (x+1, y-2), (x-1, y-2)]"


def legal(text):
    """The lambda as Python runs it, without the options that have a negative number."""
    moves = eval(text)
    return lambda heap: [
        option for option in moves(*np.atleast_1d(heap).tolist()) if np.min(option) >= 0
    ]


def options(moves, heaps):
    for index, heap in enumerate(heaps):
        for option in moves(heap):
            left = option if isinstance(option, list) else [option]
            yield tuple(sorted([*heaps[:index], *left, *heaps[index + 1 :]]))


@pytest.mark.parametrize("rule", ["normal", "misere"])
@pytest.mark.parametrize("text", [SPLITS, KNIGHT])
def test_both_ways_agree_with_a_brute_force_of_whole_sums(text, rule):
    moves, lots = cache(legal(text)), random.Random(30)

    @cache
    def wins(heaps):
        left = list(options(moves, heaps))
        return not all(map(wins, left)) if left else rule == "misere"

    by_text, by_python = nimtab.heap(text, rule=rule), nimtab.game(moves, rule)
    for _ in range(60):
        heaps = [
            lots.randrange(9) if text == SPLITS else (lots.randrange(6), lots.randrange(6))
            for _ in range(lots.randrange(4))
        ]
        assert by_text.is_winning(heaps) == by_python.is_winning(heaps) == wins(tuple(heaps))
        expected = {left for left in options(moves, heaps) if not wins(left)}
        after = [by_text.after(heaps, move) for move in by_text.winning_moves(heaps)]
        for found in after, by_python.winning_moves(heaps):
            assert {tuple(sorted(left)) for left in found} == expected
        if rule == "normal":
            assert by_text.grundy(heaps) == by_python.grundy(heaps)


def test_the_values_have_an_axis_for_each_parameter():
    game = nimtab.heap("wythoff", up_to=(5, 3))
    assert (game.parameters, game.up_to, game.period) == (("a", "b"), (5, 3), None)
    assert game.values().shape == (6, 4)
    assert np.argwhere(game.values() == 0).tolist() == [[0, 0], [1, 2], [2, 1], [5, 3]]
    assert game.best_move((3, 4)) == nimtab.FunctionMove(0, ((1, 2),))
    assert game.are_winning(np.array([[8, 13], [9, 13]])).tolist() == [False, True]
    assert nimtab.heap("lambda n: [n - 1]").values().tolist() == [n % 2 for n in range(10_001)]


def test_a_huge_heap_that_reaches_few_others_needs_no_table():
    assert nimtab.heap("lambda n: [n // d for d in divisors(n) if d > 1]").grundy(10**12) == 24


def test_a_named_folder_must_hold_the_heaps_and_the_remedy_makes_it_so():
    Path("mine").mkdir()
    game = nimtab.heap("fibonacci-nim", tables="mine")
    with pytest.raises(nimtab.MissingTableError, match="solve=True") as missing:
        game.grundy((10, 8))
    assert nimtab.heap("fibonacci-nim", tables="mine", solve=True).grundy((10, 8)) == 5
    eval(str(missing.value).split("make one with ")[1])
    assert game.grundy((10, 8)) == pickle.loads(pickle.dumps(game)).grundy((10, 8)) == 5
    assert len(nimtab.verify("mine")) == 1
    smaller = nimtab.heap("fibonacci-nim", (4, 2), tables="mine").values()
    assert smaller.tolist() == nimtab.heap("fibonacci-nim", (4, 2)).values().tolist()


def test_a_game_from_a_file_travels_without_it():
    Path("game.py").write_text("# one or three\nlambda n: [n - 1,\n  n - 3]\n")
    pickled = pickle.dumps(nimtab.heap("moves:game.py", rule="misere"))
    Path("game.py").unlink()
    assert pickle.loads(pickled).are_winning([0, 1, 2]).tolist() == [True, False, True]


@pytest.mark.parametrize(
    ("call", "error", "cause"),
    [
        (lambda: nimtab.heap("lambda n: [n / 2]"), nimtab.InputError, r"\^\n.*//"),
        (lambda: nimtab.heap("lambda n: [6 // n]").grundy(0), nimtab.InputError, "n = 0"),
        (lambda: nimtab.heap(lambda n: [n - 1]), TypeError, "nimtab.game"),
        (lambda: nimtab.heap("wythoff").grundy(3), nimtab.InputError, r"\(a, b\)"),
        (lambda: nimtab.heap("wythoff").grundy([1, 2, 3, 4]), nimtab.InputError, r"\(a, b\)"),
        (lambda: nimtab.heap("wythoff").grundy((1, -2)), nimtab.InputError, "-2"),
        (lambda: nimtab.heap("wythoff", (1, 2, 3)), nimtab.InputError, "bound"),
        (lambda: nimtab.heap("wythoff", rule="misere").values(), nimtab.InputError, "no Grundy"),
        (lambda: nimtab.heap("wythoff").after((1, 1), "leave 1 1"), nimtab.InputError, "1, 1"),
        (lambda: nimtab.generate_heap("euclid", rule="misere"), nimtab.InputError, "no table"),
        (lambda: nimtab.heap("nim", (3, 4)), TypeError, "up_to"),
        (lambda: nimtab.game("lambda n: []"), TypeError, "nimtab.heap"),
        (lambda: nimtab.game({"a": ["b"]}).grundy("a"), nimtab.InputError, "no entry for 'b'"),
        (lambda: nimtab.game({"a": "bc"}).grundy("a"), TypeError, "not str"),
        (lambda: nimtab.game(lambda n: None).grundy(1), TypeError, "not NoneType"),
        (lambda: nimtab.game(lambda n: [{n}]).grundy(1), TypeError, "unhashable"),
        (lambda: nimtab.game(lambda n: [n // 0]).is_winning(1), ZeroDivisionError, "zero"),
        (lambda: nimtab.game({1: [2], 2: [1]}).grundy(1), nimtab.InputError, "1 → 2 → 1"),
        (lambda: nimtab.game({1: []}, "misere").grundy(1), nimtab.InputError, "no Grundy"),
        (lambda: nimtab.game(count, memory="1MiB").grundy(1), nimtab.ResourceError, "memory"),
    ],
)
def test_what_is_wrong_is_refused(call, error, cause):
    with pytest.raises(error, match=cause):
        call()


def test_a_mapping_or_a_graph_gives_the_moves():
    moves = {"a": ["b", "c", "b"], "b": ["c"], "c": []}
    for game in map(nimtab.game, [moves, nx.DiGraph(moves)]):
        game = pickle.loads(pickle.dumps(game))
        assert [game.grundy(state) for state in "abc"] == [2, 1, 0]
        assert game.winning_moves("a") == ["c"]
        assert game.winning_moves(["a", "b"]) == [["b", "b"]]
        assert (game.best_move(["b", "b"]), game.best_move("c")) == (["c", "b"], None)


def test_a_deep_game_needs_no_recursion_and_survives_an_exception():
    broken = {1000}

    def moves(n):
        assert n not in broken
        return [n - 1] if n else []

    game = nimtab.game(moves)
    with pytest.raises(AssertionError):
        game.grundy(100_001)
    broken.clear()
    assert game.grundy(100_001) == 1


@pytest.mark.parametrize(
    "call",
    [
        "game(lambda n: range(n)).grundy(10**6)",
        "heap('lambda n: [k for k in range(n) if n % (k + 1)]', solve=True).grundy(10**7)",
        "grid('cram', '7x9', solve=True).is_winning([[1] * 9] * 7)",
    ],
)
def test_ctrl_c_stops_a_search(call):
    script = f"""
import nimtab, signal
signal.signal(signal.SIGALRM, signal.default_int_handler)
signal.setitimer(signal.ITIMER_REAL, 0.5)
nimtab.{call}
"""
    run = subprocess.run([sys.executable, "-c", script], capture_output=True, text=True, timeout=60)
    assert (run.returncode, run.stderr.splitlines()[-1]) == (-signal.SIGINT, "KeyboardInterrupt")
