"""Times the package against what a user could do with the table's raw bits, side by side.

Install a release build first, as `pip install ./python` makes. It exits with 1 on a missed target.
"""

import math
import sys
import tempfile
import time
from collections.abc import Callable, Sequence
from typing import Any

import numpy as np

import nimtab

SIDE = 5
CELLS = SIDE * SIDE
NUMBERS = 5_000_000
BOARDS = 2000
# The rivals take turns this many times, and the best time of each counts.
ROUNDS = 15
# The bits follow a header of this many bytes, and a set one means losing. See docs/format.md.
HEADER = 4096


def race(title: str, target: float | None, count: int, *rivals: Callable[[], object]) -> bool:
    """Print how the first rival does against the second, for each of `count` items."""
    best = [math.inf] * len(rivals)
    for _ in range(ROUNDS):
        for index, rival in enumerate(rivals):
            started = time.perf_counter()
            rival()
            best[index] = min(best[index], time.perf_counter() - started)
    ours, theirs = (seconds / count * 1e9 for seconds in best)
    met = target is None or theirs / ours >= target
    verdict = "no target" if target is None else f"target {target}×: {'met' if met else 'MISSED'}"
    print(f"{title:36} {ours:7.1f} ns against {theirs:7.1f} ns {theirs / ours:5.1f}×  {verdict}")
    return met


def many_positions(folder: str, raw: bytes, dtype: type[np.integer[Any]]) -> bool:
    table, alone = nimtab.brom(tables=folder), nimtab.brom(tables=folder, threads=1)
    numbers = np.random.default_rng(1).integers(1 << CELLS, size=NUMBERS).astype(dtype)
    # In an array of numpy's own, the bits get huge pages.
    bits = np.frombuffer(raw, np.uint8).copy()

    def indexed() -> Any:
        return bits[numbers >> 3] >> (numbers & 7) & 1 == 0

    def narrowed() -> Any:
        """The same with `take`, and with a byte for each shift, which saves memory traffic."""
        return bits.take(numbers >> 3) >> (numbers.astype(np.uint8) & 7) & 1 == 0

    def ours() -> Any:
        return table.are_winning(numbers)

    assert np.array_equal(ours(), indexed())
    assert np.array_equal(ours(), narrowed())
    name = f"are_winning, {dtype.__name__}"
    met = race(name, 2, NUMBERS, ours, indexed)
    race(f"{name}, tuned numpy", None, NUMBERS, ours, narrowed)
    race(f"{name}, one thread", None, NUMBERS, lambda: alone.are_winning(numbers), indexed)
    return met


def one_board(table: nimtab.GridTable, raw: bytes) -> bool:
    """The loop has its moves made beforehand, and is always given the position's number."""
    lines = {
        nimtab.BromMove(f"{'ABCDE'[row]}{column + 1}-{'ABCDE'[last_row]}{last_column + 1}")
        for row, column, last_row, last_column in np.ndindex(SIDE, SIDE, SIDE, SIDE)
        if row == last_row or column == last_column
    }
    moves = [(sum(1 << r * SIDE + c for r, c in move.cells), move) for move in sorted(lines)]

    def loop(number: int) -> list[nimtab.BromMove]:
        return [
            move
            for mask, move in moves
            if number & mask == mask and raw[(left := number ^ mask) >> 3] >> (left & 7) & 1
        ]

    arrays = np.random.default_rng(2).integers(2, size=(BOARDS, SIDE, SIDE))
    numbers = (arrays.reshape(BOARDS, CELLS) @ (1 << np.arange(CELLS))).tolist()

    def compare(form: str, boards: Sequence[Any]) -> bool:
        def ours() -> object:
            return list(map(table.winning_moves, boards))

        def theirs() -> object:
            return list(map(loop, numbers))

        assert ours() == theirs()
        return race(f"winning_moves, {form}", 5, BOARDS, ours, theirs)

    texts = ["/".join("".join(map(str, row)) for row in board) for board in arrays]
    forms = {"number": numbers, "array": list(arrays), "text": texts, "lists": arrays.tolist()}
    return all([compare(form, boards) for form, boards in forms.items()])


def masks(table: nimtab.GridTable) -> bool:
    """The calls are given the positions' numbers, which is their quickest form."""
    numbers = np.random.default_rng(3).integers(1 << CELLS, size=100_000)
    listed = numbers.tolist()

    def one_by_one() -> object:
        for number in listed:
            table.winning_moves(number)
        return None

    assert table.winning_mask(numbers).sum() == sum(len(table.winning_moves(it)) for it in listed)
    return race("winning_mask", 5, len(listed), lambda: table.winning_mask(numbers), one_by_one)


def main() -> int:
    with tempfile.TemporaryDirectory() as folder:
        raw = nimtab.generate_brom(tables=folder).read_bytes()[HEADER:][: 1 << CELLS - 3]
        met = [many_positions(folder, raw, dtype) for dtype in (np.int64, np.uint32)]
        met.append(one_board(nimtab.brom(tables=folder), raw))
        met.append(masks(nimtab.brom(tables=folder)))
    return 0 if all(met) else 1


if __name__ == "__main__":
    sys.exit(main())
