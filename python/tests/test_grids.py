import pickle
from functools import cache

import numpy as np
import pytest

import nimtab

ALL = np.arange(1 << 12)


def mask_of(move):
    return sum(1 << 4 * row + column for row, column in move.cells)


def dominoes():
    across = [3 << cell for cell in range(12) if cell % 4 < 3]
    return across + [17 << cell for cell in range(8)]


@cache
def value(number):
    options = {value(number - mask) for mask in dominoes() if number & mask == mask}
    return min(set(range(20)) - options)


@cache
def distance(number):
    options = [distance(number - mask) for mask in dominoes() if number & mask == mask]
    return 1 + min([d for d in options if d % 2 == 0], default=max(options, default=-1))


def test_values_distances_and_masks_agree_with_the_definition():
    values, distances = (nimtab.grid("cram", "3x4", measure=it) for it in ("value", "distance"))
    assert values.values(ALL).tolist() == list(map(value, range(1 << 12)))
    assert distances.distances(ALL).tolist() == list(map(distance, range(1 << 12)))
    masks = list(map(mask_of, values.moves))
    assert sorted(masks) == sorted(dominoes())
    legal = [[n & m == m for m in masks] for n in range(1 << 12)]
    wins = [[n & m == m and value(n - m) == 0 for m in masks] for n in range(1 << 12)]
    for table in values, distances, nimtab.grid("lines:2", (3, 4)):
        assert (table.legal_mask(ALL).tolist(), table.winning_mask(ALL).tolist()) == (legal, wins)
    for number in filter(distance, range(1 << 12)):
        left = distances.after(number, distances.best_move(number))
        assert distance(left) == distance(number) - 1
    with pytest.raises(nimtab.InputError, match="measure='distance'"):
        values.distances(ALL)


def test_small_positions_of_a_large_board_need_no_table():
    table = nimtab.grid("cram", "9x4", measure="value")
    assert not table.is_whole
    assert table.values([4095, 4095 << 24, 7]).tolist() == [value(4095), value(4095), value(7)]
    assert table.winning_mask([3, 7]).sum(axis=1).tolist() == [1, 2]


def test_a_move_leaves_a_board_in_the_form_that_it_came_in():
    table = nimtab.grid("queen:1-", "2x2")
    assert table.after("11/11", "B2-A1") == "01/10"
    left = table.after(np.ones((2, 2), bool), nimtab.GridMove("A2-B1"))
    assert left.dtype == bool
    assert left.tolist() == [[True, False], [False, True]]
    with pytest.raises(nimtab.InputError, match="no move of cram takes A1"):
        nimtab.grid("cram", "2x2").after(15, "A1")


def test_a_file_of_moves_is_stored_and_travels_without_the_file(tmp_path):
    (tmp_path / "moves").write_text("A1 A2 B2\nB1  # alone\n")
    game = f"moves:{tmp_path / 'moves'}"
    with pytest.raises(nimtab.MissingTableError, match=r"generate_grid\('moves:.*measure='value'"):
        nimtab.grid(game, measure="value", tables=tmp_path)
    nimtab.generate_grid(game, measure="value", tables=tmp_path)
    sent = [pickle.dumps(nimtab.grid(game, measure="value", tables=it)) for it in (tmp_path, None)]
    (tmp_path / "moves").unlink()
    for table in map(pickle.loads, sent):
        assert list(map(str, table.moves)) == ["A1+A2+B2", "B1"]
        assert table.values([15, 11, 4, 1]).tolist() == [0, 1, 1, 0]


def test_a_sample_fits_what_was_asked_for():
    table = nimtab.grid("cram", "3x4")
    boards = table.sample(30, seed=1, outcome="balanced", pieces=(5, 9))
    assert boards.shape == (30, 3, 4)
    assert len(np.unique(boards, axis=0)) == 30
    assert table.are_winning(boards).sum() == 15
    assert set(boards.sum(axis=(1, 2))) <= set(range(5, 10))
    assert np.array_equal(boards, table.sample(30, 1, "balanced", (5, 9)))
    puzzles = table.sample(5, distance=3, winning_moves=1)
    assert {distance(n) for n in (puzzles.reshape(5, 12) @ (1 << np.arange(12))).tolist()} == {3}
    assert table.winning_mask(puzzles).sum(axis=1).tolist() == [1] * 5
    with pytest.raises(nimtab.InputError, match="only 12 of the 13"):
        table.sample(13, pieces=1)


def test_cram_is_read_as_its_literature_draws_it():
    table = nimtab.grid("cram", "2x3")
    assert table.after("..#|..#", "A1-A2") == "000/110"
    with pytest.raises(nimtab.InputError, match="dots alone"):
        table.is_winning(".../...")
