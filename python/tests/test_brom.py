import hashlib
import pickle
import random

import numpy as np
import pytest

import brute
import nimtab

DTYPES = ["?", *(f"{order}{kind}{size}" for order in "<>" for kind in "iu" for size in "1248")]


def positions(shape, count):
    cells = [(row, column) for row in range(shape[0]) for column in range(shape[1])]
    seeded = random.Random(str(shape))
    return [frozenset(seeded.sample(cells, index % 10)) for index in range(count)]


def as_array(pieces, shape):
    array = np.zeros(shape, int)
    for cell in pieces:
        array[cell] = 1
    return array


def as_number(pieces, shape):
    return sum(1 << row * shape[1] + column for row, column in pieces)


@pytest.mark.parametrize("rule", ["misere", "normal"])
@pytest.mark.parametrize("shape", [(5, 5), (3, 4), (4, 3), (1, 9), (6, 6), (4, 9)])
def test_every_form_of_a_board_agrees_with_brute_force(shape, rule):
    table, sample = nimtab.brom(shape, rule), positions(shape, 40)
    assert (table.shape, table.rule) == (shape, rule)
    for pieces in sample:
        array, number = as_array(pieces, shape), as_number(pieces, shape)
        text = "/".join("".join(map(str, row)) for row in array)
        bools = [list(row) for row in array == 1]
        for board in [array, array.tolist(), bools, text, str(array), number, np.uint64(number)]:
            assert table.is_winning(board) is brute.brom_wins(pieces, rule)
            moves = [(str(move), move.cells) for move in table.winning_moves(board)]
            assert moves == brute.brom_winning_moves(pieces, rule)
    expected = [brute.brom_wins(pieces, rule) for pieces in sample]
    assert table.are_winning([as_array(pieces, shape) for pieces in sample]).tolist() == expected
    assert table.are_winning([as_number(pieces, shape) for pieces in sample]).tolist() == expected


def test_the_best_move_wins_or_leaves_the_fewest_winning_replies():
    table = nimtab.brom("3x4")
    for pieces in filter(None, positions((3, 4), 200)):
        after = {name: pieces - set(cells) for name, cells in brute.brom_moves(pieces)}
        ranks = {
            name: (brute.brom_wins(left, "misere"), len(brute.brom_winning_moves(left, "misere")))
            for name, left in after.items()
        }
        expected = min(ranks, key=ranks.get)
        assert str(table.best_move(as_array(pieces, (3, 4)))) == expected
    assert table.best_move(0) is None


def test_the_standard_board_has_its_known_answers():
    table = nimtab.brom()
    moves = table.winning_moves(np.ones((5, 5), bool))
    assert [str(move) for move in moves] == ["A3-E3", "B3-D3", "C1-C5", "C2-C4", "C3"]
    bits = np.packbits(table.are_winning(np.arange(1 << 25, dtype=np.uint32)), bitorder="little")
    assert hashlib.sha256(bits).hexdigest() == (
        "293532b1098369ddb49baa8b4a5bd0fec771ea5d49c50747e2a61e6c6a3321e4"
    )


def test_smaller_text_lies_in_the_top_left_corner():
    expected = brute.brom_winning_moves(frozenset([(0, 0), (0, 1), (0, 2), (1, 1)]), "misere")
    assert [(str(move), move.cells) for move in nimtab.brom().winning_moves("111/010")] == expected


@pytest.mark.parametrize("dtype", DTYPES)
def test_any_type_byte_order_and_strides_give_the_same_answers(dtype):
    table, sample = nimtab.brom("3x4"), positions((3, 4), 30)
    expected = [brute.brom_wins(pieces, "misere") for pieces in sample]
    boards = np.array([as_array(pieces, (3, 4)) for pieces in sample], dtype)
    unaligned = np.frombuffer(b"\0" + boards.tobytes(), dtype, offset=1).reshape(boards.shape)
    spaced = np.repeat(boards, 2, axis=2)[:, :, ::2]
    for view in [boards, np.asfortranarray(boards), spaced, boards[:, ::-1], unaligned]:
        assert table.are_winning(view).tolist() == expected
        assert [table.is_winning(board) for board in view] == expected
    for empty in [boards[:0], np.zeros(0, dtype), []]:
        answers = table.are_winning(empty)
        assert (answers.shape, answers.dtype) == ((0,), bool)
    if dtype != "?":
        numbers = np.arange(128).astype(dtype)[::-3]
        assert table.are_winning(numbers).tolist() == [table.is_winning(n) for n in numbers]


@pytest.mark.parametrize(
    ("board", "error", "words"),
    [
        ([[1, 2], [0, 0]], nimtab.InputError, r"board\[0\]\[1\] is neither 0 nor 1"),
        ([[1, 0], [-1, 0]], nimtab.InputError, r"board\[1\]\[0\]"),
        ([[1, 0], [0, 1 << 70]], nimtab.InputError, r"board\[1\]\[1\]"),
        (np.array([[1, 256], [0, 0]], ">i2"), nimtab.InputError, r"board\[0\]\[1\]"),
        (np.array([[1, 257], [0, 0]], "<i2"), nimtab.InputError, r"board\[0\]\[1\]"),
        (np.ma.array(np.ones((2, 2), "u2"), mask=np.eye(2)), nimtab.InputError, "masked"),
        ([[1, 0], [1]], nimtab.InputError, "length of 1"),
        ([], nimtab.InputError, "length of 0"),
        (np.ones(4, int), nimtab.InputError, r"shape \(4,\)"),
        (np.ones((1, 2), int), nimtab.InputError, "for 2×2 boards"),
        ("111/111", nimtab.InputError, "this board is 2×3"),
        ("1O/11", nimtab.InputError, "O"),
        (16, nimtab.InputError, "off the 2×2 board"),
        (-1, nimtab.InputError, "from 0 to 15"),
        (1 << 64, nimtab.InputError, "from 0 to 15"),
        (np.ones((2, 2)), TypeError, "float64"),
        ([[1.0, 0], [0, 0]], TypeError, "float"),
        (["11", "10"], TypeError, "str"),
        (1.0, TypeError, "float"),
        (True, TypeError, "bool"),
        (None, TypeError, "NoneType"),
    ],
)
def test_a_bad_board_is_refused(board, error, words):
    with pytest.raises(error, match=words):
        nimtab.brom("2x2").winning_moves(board)


@pytest.mark.parametrize(
    ("boards", "error", "words"),
    [
        ([1, 16], nimtab.InputError, r"boards\[1\] is 16, but must be from 0 to 15"),
        (np.array([0] * 70_000 + [-1], "i1"), nimtab.InputError, r"boards\[70000\] is -1"),
        ([1 << 70], nimtab.InputError, "from 0 to 15"),
        ([[[1, 1], [2, 0]]], nimtab.InputError, r"boards\[0, 1, 0\] is 2, but must be 0 or 1"),
        ([[[1, 1], [0]]], nimtab.InputError, "differ in length"),
        (np.ones((2, 2), int), nimtab.InputError, "is_winning"),
        (np.ones((0, 2, 3), int), nimtab.InputError, "shape"),
        (3, nimtab.InputError, "shape"),
        (np.ma.array([1, 2], mask=[0, 1]), nimtab.InputError, "masked"),
        (np.ones(3), TypeError, "float64"),
        ([1, 2.0], TypeError, "float"),
        ([True, False], TypeError, "bools"),
        ("11/10", TypeError, "str"),
    ],
)
def test_bad_boards_are_refused(boards, error, words):
    with pytest.raises(error, match=words):
        nimtab.brom("2x2").are_winning(boards)


@pytest.mark.parametrize("arguments", [["5by5"], ["99x99"], [(0, 3)], [(-1, 3)], ["3x3", "fair"]])
def test_a_bad_shape_or_rule_is_refused(arguments):
    with pytest.raises(nimtab.InputError):
        nimtab.brom(*arguments)


def test_too_many_pieces_need_a_table():
    with pytest.raises(nimtab.MissingTableError, match=r"generate_brom\('6x6', packed=True"):
        nimtab.brom("6x6").is_winning((1 << 31) - 1)


def test_moves_are_values():
    move = nimtab.BromMove("a2-a1")
    assert (repr(move), move.cells) == ("BromMove('A1-A2')", ((0, 0), (0, 1)))
    assert pickle.loads(pickle.dumps(move)) in {move}
    assert nimtab.BromMove("A1") < move
    assert move in nimtab.brom().winning_moves("111")


def test_a_mask_is_refused_however_deep_it_lies():
    table, ones = nimtab.brom("2x2"), np.ones((2, 2), int)
    board, cell = np.ma.array(ones, mask=[[0, 1], [0, 0]]), np.ma.array(1, mask=True)
    for boards in [[board], (ones, board), [list(board)], [[[1, cell], [1, 1]]], [3, cell]]:
        with pytest.raises(nimtab.InputError, match="masked"):
            table.are_winning(boards)
    for one in [list(board), [[1, cell], [1, 1]]]:
        with pytest.raises(nimtab.InputError, match="masked"):
            table.is_winning(one)
    with pytest.raises(nimtab.InputError, match="masked"):
        nimtab.bowling(2).grundy([3, cell])
    assert table.are_winning([np.ma.array(ones, mask=False)]).tolist() == [False]


def test_ragged_lists_and_batches_are_called_what_they_are():
    table, board = nimtab.brom("2x2"), [[1, 1], [1, 0]]
    for boards in [[board, [[1, 1], [1]]], [board, 3], [np.ones((2, 2), int), [[1], [1, 1]]]]:
        with pytest.raises(nimtab.InputError, match="differ in length"):
            table.are_winning(boards)
    for batch in [[board] * 2, [board] * 3, np.array([board] * 2), np.arange(5), [1, 2, 3]]:
        with pytest.raises(nimtab.InputError, match="are_winning"):
            table.winning_moves(batch)
