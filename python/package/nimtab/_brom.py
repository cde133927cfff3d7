"""brom, Piet Hein's TacTix: a move takes adjacent pieces from one row or column of a board."""

import os
from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from typing import Any, SupportsIndex, TypeAlias

import numpy as np
from numpy.typing import ArrayLike, NDArray

from . import _native
from ._arguments import expect_room, integers, text, unsigned, whole_number
from ._errors import InputError, MissingTableError
from ._job import PathName, ProgressCallback, named_folder, new_job
from ._native import BromMove

Board: TypeAlias = str | SupportsIndex | Sequence[Sequence[int]] | NDArray[Any]
Shape: TypeAlias = str | tuple[int, int]

# A batch of this many numbers stays in the cache from its check to its look-up.
_BATCH = 1 << 16
# A packed table unpacks each block once a batch, so its batches are as large as Ctrl-C can bear.
_PACKED_BATCH = 1 << 22


def read_shape(shape: Shape) -> _native.Shape:
    """A shape from "5x6" or (5, 6)."""
    if isinstance(shape, tuple) and len(shape) == 2:
        shape = "x".join(str(whole_number(side, "a side", 0, 2**32 - 1)) for side in shape)
    return _native.Shape(text(shape, "shape", "5x5"))


def read_game(shape: _native.Shape, rule: str) -> _native.GridGame:
    """TacTix on a board, under the rule that `rule` spells."""
    return _native.GridGame(shape, text(rule, "rule", "misere"))


class BromTable:
    """Who wins each position of one board, and how. `nimtab.brom` opens one; threads can share it.

    A board is one of these:

    - nested lists or a 2-D array of 0 and 1, in the table's shape;
    - a position's number, with bit `row * columns + column` set for each piece;
    - text like "110/100", in which a smaller board lies in the top left corner.
    """

    def __init__(
        self,
        shape: _native.Shape,
        rule: str,
        folder: str | None,
        job: _native.Job,
        file: str | None = None,
    ) -> None:
        self._shape, self._game, self._job = shape, read_game(shape, rule), job
        self._cells = shape.sides[0] * shape.sides[1]
        # The table for every position, if there is one.
        self._whole: _native.BoardTable | None = None
        # Else that of the last position that was solved, which serves the rest of that game.
        self._solved: _native.BoardTable | None = None
        # No catalog is kept, since a fork could leave its locks taken.
        catalog = _native.Catalog(folder)
        try:
            game = self._game
            self._whole = _native.BoardTable(game, file) if file else catalog.grid(game, None, job)
        except MissingTableError:
            if not catalog.may_solve:
                raise
        found = self._whole.file if self._whole else None
        self._file = os.path.abspath(found) if found else None

    def __reduce__(self) -> tuple[object, ...]:
        return _unpickled, (self.shape, self.rule, self._file, self._job.given_threads)

    def __deepcopy__(self, _: object) -> "BromTable":
        return self

    @property
    def is_whole(self) -> bool:
        """Whether it answers every position. If not, it solves those of up to 28 pieces."""
        return self._whole is not None

    @property
    def shape(self) -> tuple[int, int]:
        """The rows and the columns."""
        return self._shape.sides

    @property
    def rule(self) -> str:
        """Either "misere", where whoever takes the last piece loses, or "normal"."""
        return self._game.rule

    def is_winning(self, board: Board) -> bool:
        """Whether the player about to move wins."""
        number = self._shape.number(board)
        return (self._whole or self._table_for(number)).is_winning(number)

    def winning_moves(self, board: Board) -> list[BromMove]:
        """Every move that leaves the other player losing, sorted."""
        number = self._shape.number(board)
        return (self._whole or self._table_for(number)).winning_moves(number)

    def best_move(self, board: Board) -> BromMove | None:
        """The first winning move, or else one that leaves the fewest winning replies.

        It is None only on the empty board.
        """
        number = self._shape.number(board)
        return (self._whole or self._table_for(number)).strongest_move(number)

    def are_winning(self, boards: ArrayLike) -> NDArray[np.bool_]:
        """`is_winning` for each of an (n, rows, columns) array, or of n position numbers."""
        array = integers(boards, "boards", (1 << self._cells) - 1)
        if array.ndim == 1 and array.dtype.kind == "b" and array.size:
            raise TypeError("position numbers must be integers, not bools")
        if array.ndim != 1 and array.shape[1:] != self.shape:
            raise InputError(
                f"boards has the shape {array.shape}\npass n boards as (n, {self.shape[0]}, "
                f"{self.shape[1]}), n position numbers as (n,), or one board to is_winning"
            )
        expect_room(len(array), "the answers", "pass fewer boards at a time")
        answers = np.empty(len(array), np.bool_)
        batch = _PACKED_BATCH if self._whole and self._whole.is_packed else _BATCH
        firsts = range(0, len(array), batch)

        def answer(first: int) -> None:
            numbers = self._numbers(array[first : first + batch], first)
            answers[first : first + batch] = self._look_up(numbers)

        # Without a whole table the batches take turns, since solving has threads of its own.
        if self._whole and len(firsts) > 1:
            with ThreadPoolExecutor(self._job.threads) as pool:
                list(pool.map(answer, firsts))
        else:
            list(map(answer, firsts))
        return answers

    def __repr__(self) -> str:
        return f"<nimtab.BromTable {self.shape[0]}x{self.shape[1]} {self.rule}>"

    def _numbers(self, boards: NDArray[Any], first: int) -> NDArray[np.uint64]:
        """The checked numbers of `boards`, which start at index `first` of the argument."""
        if boards.ndim == 1:
            return unsigned(boards, "boards", (1 << self._cells) - 1, first)
        bits = np.array([1 << place for place in range(self._cells)], np.uint64)
        numbers = np.empty(len(boards), np.uint64)
        # A cell takes as much room here as a whole number does.
        step = _BATCH // self._cells
        for start in range(0, len(boards), step):
            cells = unsigned(boards[start : start + step], "boards", 1, first + start)
            numbers[start : start + step] = cells.reshape(-1, self._cells) @ bits
        return numbers

    def _look_up(self, numbers: NDArray[np.uint64]) -> NDArray[np.bool_]:
        if self._whole:
            return self._whole.are_winning(numbers)
        return _native.Catalog(None).are_winning(self._game, numbers.tolist(), self._job)

    def _table_for(self, number: int) -> _native.BoardTable:
        solved = self._solved
        if solved is None or not solved.covers(number):
            self._solved = solved = _native.Catalog(None).grid(self._game, number, self._job)
        return solved


def _unpickled(shape: Shape, rule: str, file: str | None, threads: int | None) -> BromTable:
    return BromTable(read_shape(shape), rule, None, new_job(threads, None), file)


def brom(
    shape: Shape = "5x5",
    rule: str = "misere",
    tables: PathName | None = None,
    *,
    threads: int | None = None,
    progress: ProgressCallback | None = None,
) -> BromTable:
    """Open the table of a board, like "5x6" or (5, 6), under the rule "misere" or "normal".

    A folder named by `tables` or NIMTAB_TABLES is the only source. Otherwise the installed and
    built-in tables are searched. If none answers, a board of up to 28 cells is solved in memory
    now, and on a larger one each position of up to 28 pieces is solved when it is asked about.
    Solving and `are_winning` use `threads`, by default all cores. Solving calls `progress` with a
    `Progress`.
    """
    job = new_job(threads, progress)
    return BromTable(read_shape(shape), rule, named_folder(tables), job)
