"""Analysing and playing positions, in every family of games."""

import json
import pickle
from pathlib import Path

import numpy as np
import pytest

import nimtab

SHARED = Path(__file__).parents[2] / "tests" / "data" / "positions.json"


def opened(name):
    """The game that the program's words name, like "grid cram, misere, value"."""
    words, *options = name.split(", ")
    family, _, game = words.partition(" ")
    rule = next((it for it in options if it in ("misere", "normal")), None)
    if family == "heap":
        return nimtab.heap(game, rule=rule or "normal")
    if family == "bowling":
        return nimtab.bowling(int(game), rule=rule or "normal")
    measure = next((it for it in options if it in ("value", "distance")), "outcome")
    if family == "graph":
        return nimtab.graph(game, rule or "normal", measure)
    return nimtab.grid(game or "tactix", rule=rule, measure=measure)


def test_it_agrees_with_the_program_on_the_shared_positions():
    cases = json.loads(SHARED.read_text("utf-8"))
    assert cases
    for case in cases:
        game, position = opened(case["game"]), case["position"]
        if case["game"].startswith("heap"):
            position = [int(heap) for heap in position.split()]
        if isinstance(game, nimtab.FunctionGame):
            position = np.reshape(position, (-1, len(game.parameters))).squeeze()
        assert game.explain(position) == case["analysis"], case
        move = game.best_move(position, seed=1)
        if isinstance(move, nimtab.HeapMove):
            leave = " and ".join(map(str, move.leave)) or "nothing"
            move = f"heap {move.heap + 1}: take {move.take}, leave {leave}"
        elif isinstance(move, nimtab.FunctionMove):
            move = f"heap {move.heap + 1}: leave {' and '.join(map(str, move.leave)) or 'nothing'}"
        elif isinstance(move, tuple):
            move = "-".join(move)
        assert (move and str(move)) == case["chosen"], case


@pytest.mark.parametrize(
    ("name", "position"),
    [
        ("brom", "111/000"),
        ("heap nim", [3, 5, 7]),
        ("bowling 3", "111"),
        ("bowling 2, misere", "11111"),
    ],
)
def test_a_seed_varies_the_move_and_a_mistake_throws_the_win_away(name, position):
    game = opened(name)
    winning = game.winning_moves(position)
    assert game.best_move(position) == winning[0]
    assert len(game.explain(position)["moves"]) == len(winning)
    assert {game.best_move(position, seed=seed) for seed in range(60)} == set(winning)
    assert not any(game.is_winning(game.after(position, move)) for move in winning)
    for seed in [None, *range(20)]:
        assert game.is_winning(
            game.after(position, game.best_move(position, mistakes=100, seed=seed))
        )
    for bad in [{"mistakes": 101}, {"seed": -1}]:
        with pytest.raises(nimtab.InputError):
            game.best_move(position, **bad)
    with pytest.raises(TypeError):
        game.best_move(position, mistakes=0.2)


def test_a_large_board_is_answered_as_a_sum():
    cram = nimtab.grid("cram", "2x2")
    board = "/".join(["110110110110", "000000000000"] * 5 + ["000000000111"])
    assert cram.is_winning(board)
    assert len(cram.winning_moves(board)) == 22
    assert len(cram.explain(board)["groups"]) == 21
    left = cram.after(board, cram.best_move(board))
    assert (left, cram.is_winning(left)) == ("00" + board[2:], False)
    with pytest.raises(nimtab.InputError, match=r"nimtab\.grid"):
        nimtab.grid("cram", "2x2", "misere").is_winning("111/111")

    # Two equal halves of 18 pieces cancel.
    halves, table = np.array([[1, 1, 1, 0, 1, 1, 1]] * 6), nimtab.grid("cram", "6x7")
    assert not table.is_winning(halves)
    assert table.are_winning([halves]).tolist() == [False]


def test_heaps_and_rows_are_played():
    kayles = nimtab.bowling(2)
    assert kayles.after([3, 7], nimtab.HeapMove(1, 2, (1, 4))) == [3, 1, 4]
    assert nimtab.heap("nim").after([3, 7], "heap 2: take 4") == [3, 3]
    assert kayles.after("111", "2") == "101"
    assert kayles.after([True] * 3, nimtab.RowMove(0, 2)).tolist() == [False, False, True]
    for position, move in [(7, nimtab.HeapMove(0, 3, (4,))), ("101", nimtab.RowMove(0, 2))]:
        with pytest.raises(nimtab.InputError):
            kayles.after(position, move)
    for position, move in [(7, nimtab.RowMove(0, 1)), ("111", nimtab.HeapMove(0, 1, (2,)))]:
        with pytest.raises(TypeError):
            kayles.after(position, move)


@pytest.mark.parametrize("name", ["heap nim, misere", "heap 0.6", "bowling 2, misere"])
def test_many_positions_on_heaps_are_answered_at_once(name):
    game = pickle.loads(pickle.dumps(opened(name)))
    positions = np.random.default_rng(1).integers(2, 9, (200, 3))
    expected = [game.is_winning(position) for position in positions]
    assert game.are_winning(positions).tolist() == expected
    assert game.are_winning(positions.tolist()).tolist() == expected
    assert game.are_winning(np.arange(9)).tolist() == list(map(game.is_winning, range(9)))
    assert game.are_winning(positions[:0]).shape == (0,)
    with pytest.raises(nimtab.InputError, match=r"positions\[0, 1\] is -1"):
        game.are_winning(np.array([[3, -1]]))


def test_a_batch_of_bowling_is_read_as_each_position_is():
    game = nimtab.bowling(3)
    assert game.are_winning(["101", [5, 5], 4]).tolist() == [False, False, True]
    assert game.are_winning(np.array([[1, 0, 1], [1, 1, 0]], bool)).tolist() == [False, True]
    with pytest.raises(nimtab.InputError, match="may be a row"):
        game.are_winning(np.array([[5, 5], [1, 1]]))
    with pytest.raises(nimtab.MissingTableError, match="up_to=2001"):
        game.are_winning(np.array([2001]))


def test_boards_are_moved_by_the_indexes_of_the_masks():
    table = nimtab.brom("3x4")
    boards = table.sample(50, seed=1, outcome="winning", pieces=(2, 12)).astype(bool)
    indexes = table.winning_mask(boards).argmax(axis=1)
    left = table.after(boards, indexes)
    assert (left.dtype, table.are_winning(left).any()) == (bool, False)
    assert np.array_equal(left, list(map(table.after, boards, indexes)))
    assert table.after([3, 7], [0, 1]).tolist() == [2, 4]
    for bad in [[0, 0], [0], [0, -1], [0, len(table.moves)]]:
        with pytest.raises(nimtab.InputError):
            table.after([3, 2], bad)
    with pytest.raises(nimtab.InputError):
        table.after(3, -1)


@pytest.mark.parametrize("shape", [(3, 3), (2, 5), (1, 4), (6, 6)])
def test_the_canonical_number_is_the_least_among_the_images(shape):
    def least(board):
        images = [np.rot90(side, turns) for side in (board, board[::-1]) for turns in range(4)]
        numbers = [it.ravel() @ (1 << np.arange(it.size)) for it in images if it.shape == shape]
        return min(numbers)

    table, boards = nimtab.brom(shape), np.random.default_rng(1).integers(0, 2, (100, *shape))
    assert table.canonical(boards).tolist() == list(map(least, boards))
    assert table.canonical([]).shape == (0,)


def test_only_the_symmetries_of_a_file_of_moves_count(tmp_path):
    (tmp_path / "moves").write_text("A1\nA2\nB1 B2\n")
    assert nimtab.grid(f"moves:{tmp_path / 'moves'}").canonical([2, 8]).tolist() == [1, 4]
