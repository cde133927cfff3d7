import pickle
import random
from dataclasses import astuple

import numpy as np
import pytest

import brute
import nimtab


@pytest.mark.parametrize("code", ["0.07", "0.137", "0.6", "0.3033", "4.333", "4.0", "0.777"])
def test_values_and_moves_agree_with_brute_force(code):
    game, seeded = nimtab.heap(code, up_to=150), random.Random(code)
    assert (game.code, game.up_to) == (code, 150)
    assert game.values().tolist() == [brute.grundy(code, heap) for heap in range(151)]
    for index in range(60):
        heaps = [seeded.randrange(30) for _ in range(index % 4)]
        moves = dict(brute.heap_moves(code, heaps))
        winning = [move for move, wins in moves.items() if wins]
        for position in [heaps, np.array(heaps[::-1], ">i2")[::-1]]:
            assert game.grundy(position) == brute.heaps_grundy(code, heaps)
            assert game.is_winning(position) is bool(winning)
            assert [astuple(move) for move in game.winning_moves(position)] == winning
        assert [astuple(move) for move in game.winning_moves(heaps, limit=2)] == winning[:2]
        best = game.best_move(heaps)
        smallest = min(moves, key=lambda move: move[1], default=None)
        assert (best and astuple(best)) == (winning[0] if winning else smallest)


@pytest.mark.parametrize("k", [1, 2, 3, 25])
def test_rows_agree_with_brute_force(k):
    game, seeded = nimtab.bowling(k), random.Random(k)
    assert game.k == k
    for index in range(60):
        text = "".join(seeded.choices("0111", k=1 + index % 11))
        winning = brute.row_winning_moves(k, text)
        smallest = (text.index("1"), 1) if "1" in text else None
        bools = [pin == "1" for pin in text]
        for row in [text, bools, np.array(bools[::-1])[::-1]]:
            assert game.is_winning(row) is bool(winning)
            assert [astuple(move) for move in game.winning_moves(row)] == winning
            best = game.best_move(row)
            assert (best and astuple(best)) == (winning[0] if winning else smallest)


def test_integers_are_heaps_unless_they_may_be_another_row():
    kayles = nimtab.bowling(2)
    assert kayles.winning_moves([1, 0, 1]) == kayles.winning_moves([2, 1, 1, 2]) == []
    assert not nimtab.bowling(1).is_winning([1, 1])
    assert not nimtab.heap("take:1-2").is_winning([1, 1])
    for ask in [kayles.is_winning, kayles.grundy, kayles.winning_moves, kayles.best_move]:
        for position in [[1, 1], (0, 1, 1), np.ones(3, np.uint8)]:
            with pytest.raises(nimtab.InputError, match=r"bools.*heap\('take:1-2'\)"):
                ask(position)
    assert [str(move) for move in kayles.winning_moves([True, True])] == ["1-2"]
    assert kayles.winning_moves(3) == [nimtab.HeapMove(0, 1, (1, 1))]
    assert kayles.best_move(np.zeros(0, bool)) is None


def test_a_period_answers_any_heap():
    game = nimtab.heap("dawsons-kayles", up_to=3_000_000)
    assert game.period == nimtab.Period(start=53, length=34)
    values = game.values()
    assert (len(values), values.dtype) == (3_000_001, np.uint32)
    assert np.array_equal(values[53:-34], values[53 + 34 :])
    assert game.grundy(10**18) == values[53 + (10**18 - 53) % 34]


def test_a_sequence_is_computed_as_far_as_it_is_asked_for():
    game = nimtab.heap("0.16", up_to=600_000)
    assert game.period == nimtab.Period(start=105_351, length=149_459)
    assert game.values().argmax() == 229_790
    assert nimtab.heap("0.6", up_to=0).values().tolist() == [0]


def test_a_heap_past_the_values_names_the_remedy():
    game = nimtab.bowling(3)
    assert game.period is None
    for position in [2001, [3, 2001], "1" * 2001]:
        for ask in [game.grundy, game.winning_moves, game.best_move]:
            with pytest.raises(nimtab.MissingTableError, match="up_to=2001"):
                ask(position)


@pytest.mark.parametrize(
    ("position", "error"),
    [
        *((bad, nimtab.InputError) for bad in [-1, [3, -1], 10**18 + 1, [10**30], [[3, 7]]]),
        *((bad, TypeError) for bad in [3.0, [3.0], np.ones(2), True, [True], "3 7", None]),
    ],
)
def test_bad_heaps_are_refused(position, error):
    with pytest.raises(error):
        nimtab.heap("kayles").winning_moves(position)


@pytest.mark.parametrize(
    ("call", "error"),
    [
        (lambda: nimtab.heap("0.G"), nimtab.InputError),
        (lambda: nimtab.heap(0.137), TypeError),
        (lambda: nimtab.heap("0.6", up_to=1e5), TypeError),
        (lambda: nimtab.heap("0.6", up_to=-1), nimtab.InputError),
        (lambda: nimtab.heap("0.6", up_to=10**5000), nimtab.InputError),
        (lambda: nimtab.heap("0.6", threads=0), nimtab.InputError),
        (lambda: nimtab.heap("0.6", progress=True), TypeError),
        (lambda: nimtab.bowling(0), nimtab.InputError),
        (lambda: nimtab.bowling(256), nimtab.InputError),
        (lambda: nimtab.bowling(2).grundy("12"), nimtab.InputError),
    ],
)
def test_bad_arguments_are_refused(call, error):
    with pytest.raises(error):
        call()


def test_games_without_a_code_are_answered_and_stored(tmp_path):
    values = []
    for n in range(300):
        options = {values[a] ^ values[n - a] for a in range(1, (n + 1) // 2)}
        values.append(min(set(range(n + 1)) - options))
    path = nimtab.generate_heap("grundys-game", 299, tables=tmp_path)
    assert path.name == "heap-grundys-game-299.ntb"
    for game in nimtab.heap("Grundy's game", 299), nimtab.heap("grundys-game", tables=tmp_path):
        assert (game.code, game.period, game.values().tolist()) == ("grundys-game", None, values)
        assert game.winning_moves(6) == [nimtab.HeapMove(0, 0, (2, 4))]
    with pytest.raises(nimtab.MissingTableError, match="generate_heap\\('subtract:primes'"):
        nimtab.heap("subtract:primes", tables=tmp_path)


def test_a_formula_answers_in_64_bits_and_travels():
    nim = pickle.loads(pickle.dumps(nimtab.heap("nim")))
    assert nim.grundy([10**18, 1]) == 10**18 + 1
    assert nim.best_move([10**18, 1]) == nimtab.HeapMove(0, 10**18 - 1, (1,))
    assert nimtab.heap("laskers-nim", 20_004).values()[-3:].tolist() == [20_002, 20_004, 20_003]


def test_misere_play_agrees_with_the_published_heaps_and_travels(tmp_path):
    path = nimtab.generate_heap("kayles", 8, "misere", tmp_path)
    assert nimtab.verify(tmp_path) == [str(path)]
    short = pickle.loads(pickle.dumps(nimtab.heap("kayles", rule="misere", tables=tmp_path)))
    whole = pickle.loads(pickle.dumps(nimtab.heap("kayles", rule="misere")))
    assert (short.up_to, whole.order, whole.period.length, whole.rule) == (8, 40, 12, "misere")
    for game in short, whole:
        assert [n for n in range(30) if not game.is_winning(n)] == [1, 4, 9, 12, 20]
        assert game.winning_moves([9, 5, 5]) == whole.winning_moves([9, 5, 5]) != []
    with pytest.raises(nimtab.InputError, match="no Grundy value"):
        whole.values()
    with pytest.raises(nimtab.ResourceError, match="out of reach"):
        short.is_winning(10**6)
    nim = pickle.loads(pickle.dumps(nimtab.heap("nim", rule="misere")))
    assert nim.best_move([10**18, 1]) == nimtab.HeapMove(0, 10**18, ())
