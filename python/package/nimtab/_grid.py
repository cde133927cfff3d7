"""Games on a grid: a position is some pieces on a board, and a move empties some cells."""

import json
import os
from collections.abc import Callable, Sequence
from functools import cached_property, reduce
from typing import Any, Literal, SupportsIndex, TypeAlias, cast

import numpy as np
from numpy.typing import ArrayLike, NDArray

from . import _native
from ._arguments import expect_room, integers, opponent, text, unsigned, whole_number
from ._errors import InputError, MissingTableError
from ._job import PathName, ProgressCallback, Size, named_folder, new_job, share, travelling
from ._native import BromMove

Board: TypeAlias = str | SupportsIndex | Sequence[Sequence[int]] | NDArray[Any]
Shape: TypeAlias = str | tuple[int, int]

# A batch of this many numbers stays in the cache, yet its threads seldom wait for the interpreter.
_BATCH = 1 << 18
# A packed table unpacks each block once a batch, so its batches are as large as Ctrl-C can bear.
_PACKED_BATCH = 1 << 22
# A position takes about as long to look up as this many of its moves.
_MOVES_A_LOOK_UP = 8


def _size(shape: Shape) -> str:
    """A shape as text, from "5x6" or (5, 6)."""
    if isinstance(shape, tuple) and len(shape) == 2:
        shape = "x".join(str(whole_number(side, "a side", 0, 2**32 - 1)) for side in shape)
    return text(shape, "shape", "5x5")


def read_game(game: str, shape: Shape | None, rule: str | None, measure: str) -> _native.GridGame:
    """The game that these arguments spell. With None, it has its usual shape or rule."""
    return _native.GridGame(
        text(game, "game", "cram"),
        None if shape is None else _size(shape),
        None if rule is None else text(rule, "rule", "misere"),
        text(measure, "measure", "value"),
    )


class _LargeShape:
    """Reads the boards of a game that has too many cells for a position to be a number."""

    def __init__(self, game: _native.GridGame) -> None:
        self._game = game

    def read(self, board: object, as_written: bool = True) -> _native.LargeBoard:
        if isinstance(board, str):
            return self._game.read(board)
        cells, (rows, columns) = integers(board, "board", 1), self._game.sides
        if cells.shape != (rows, columns):
            raise InputError(
                f"board has the shape {cells.shape}\npass it as ({rows}, {columns}), or as text"
            )
        return self._game.read(_written(unsigned(cells, "board", 1)))


def _written(cells: NDArray[Any]) -> str:
    return "/".join("".join(map(str, row)) for row in cells)


class GridTable:
    """Who wins each position of one board, and how. `nimtab.grid` and `nimtab.brom` open one.

    Threads can share it.
    A board is one of these:

    - nested lists or a 2-D array of 0 and 1, in the table's shape;
    - a position's number, with bit `row * columns + column` set for each piece;
    - text like "110/100", in which a smaller board lies in the top left corner.

    Under the normal rule with no distances, and in a game that has no tables, text may also spell a
    larger board. That is answered as the program does, if need be by a search. If the shape itself
    has over 49 cells, a position has no number, and the methods for many boards are refused.
    """

    def __init__(
        self, game: _native.GridGame, folder: str | None, job: _native.Job, file: str | None = None
    ) -> None:
        self._shape = game.shape or _LargeShape(game)
        self._game, self._folder, self._job = game, folder, job
        self._cells = self.shape[0] * self.shape[1]
        # The table for every position, if there is one.
        self._whole: _native.BoardTable | None = None
        # Else that of the last position that was solved, which serves the rest of that game.
        # It goes with the ID of its process, since a fork could leave the lock of a sum taken.
        self._solved: tuple[_native.BoardTable | None, int] = None, 0
        # No catalog is kept, since a fork could leave its locks taken.
        catalog = _native.Catalog(folder)
        try:
            if file:
                self._whole = _native.BoardTable(game, file)
            elif game.has_tables:
                self._whole = catalog.grid(game, None, job)
        except MissingTableError:
            if not catalog.may_solve and not job.solve:
                raise
        found = self._whole.file if self._whole else None
        self._file = os.path.abspath(found) if found else None

    def __reduce__(self) -> tuple[object, ...]:
        return _unpickled, (self._game, self._file, travelling(self._job))

    def __deepcopy__(self, _: object) -> "GridTable":
        return self

    @property
    def is_whole(self) -> bool:
        """Whether it answers every position. If not, it solves or searches each in turn."""
        return self._whole is not None

    @property
    def shape(self) -> tuple[int, int]:
        """The rows and the columns."""
        return self._game.sides

    @property
    def rule(self) -> str:
        """Either "misere", where whoever moves last loses, or "normal"."""
        return self._game.rule

    @property
    def measure(self) -> str:
        """What it tells of a position: "value", "distance", or only "outcome"."""
        return self._game.measure

    @cached_property
    def moves(self) -> tuple[BromMove, ...]:
        """Every move of the board, sorted. These are the columns of the masks."""
        return tuple(self._game.moves)

    def is_winning(self, board: Board) -> bool:
        """Whether the player about to move wins."""
        pieces = self._shape.read(board)
        return ((type(pieces) is int and self._whole) or self._table_for(pieces)).is_winning(pieces)

    def grundy(self, board: Board) -> int:
        """The Grundy value of one board. It needs `measure="value"`."""
        self._expect_measure("value")
        pieces = self._shape.read(board)
        return cast(int, self._table_for(pieces).measure(pieces))

    def winning_moves(self, board: Board) -> list[BromMove]:
        """Every move that leaves the other player losing, sorted."""
        pieces = self._shape.read(board)
        table = (type(pieces) is int and self._whole) or self._table_for(pieces)
        return table.winning_moves(pieces)

    def best_move(
        self, board: Board, *, mistakes: int = 0, seed: int | None = None
    ) -> BromMove | None:
        """The first winning move, or else one that leaves the fewest winning replies.

        With distances it wins fastest and loses slowest. It is None only when no move is left.

        On `mistakes` percent of calls it throws a win away if it can. With a `seed` it varies among
        equally good moves. The same seed makes the same choices, so pass a new one for each turn.
        """
        pieces, options = self._shape.read(board), opponent(mistakes, seed)
        return self._table_for(pieces).choose(pieces, *options)

    def explain(self, board: Board) -> dict[str, Any]:
        """What `nimtab explain --json` prints."""
        pieces = self._shape.read(board, True)
        analysis: dict[str, Any] = json.loads(self._table_for(pieces).explain(pieces))
        return analysis

    def after(self, board: Board | ArrayLike, move: BromMove | str | ArrayLike) -> Any:
        """The position that a legal move leaves: text or a number if `board` is, else an array.

        A move may be its index in `moves`. With n such indexes, `board` is n boards as
        `are_winning` takes them, and each gets its own move.
        """
        if isinstance(move, list | tuple | range) or (isinstance(move, np.ndarray) and move.ndim):
            return self._after_each(board, move)
        pieces, given = self._shape.read(board), cast(Any, move)
        if isinstance(move, str):
            given = BromMove(move)
        elif not isinstance(move, BromMove):
            given = self.moves[whole_number(given, "a move's index", 0, len(self.moves) - 1)]
        left = self._game.after(pieces, given)
        if isinstance(board, int | np.integer):
            return left
        if isinstance(left, str):
            cells = np.array([list(row) for row in left.split("/")]).astype(np.uint8)
        else:
            cells = self._boards(np.array([left], np.uint64))[0]
        if isinstance(board, str):
            return _written(cells)
        return cells.astype(board.dtype) if isinstance(board, np.ndarray) else cells

    def canonical(self, boards: ArrayLike) -> NDArray[np.uint64]:
        """For each of many boards, the least number among its mirror images and rotations.

        Only those count that keep the game's moves. Boards with the same number play alike, so
        keep them on the same side when you split a data set.
        """

        def least(numbers: NDArray[np.uint64]) -> NDArray[np.uint8]:
            places = numbers.astype("<u8").view(np.uint8).reshape(-1, 8).T.copy()
            for tables in symmetries:
                images = reduce(np.bitwise_or, map(np.take, tables, places))
                numbers = np.minimum(numbers, images)
            return numbers.view(np.uint8)

        array, symmetries = self._batch(boards), self._symmetries
        return self._each(array, (8,), least).view(np.uint64).reshape(-1)

    def are_winning(self, boards: ArrayLike) -> NDArray[np.bool_]:
        """`is_winning` for each of many boards.

        Give them as an (n, rows, columns) array, or as n position numbers. All methods for many
        boards take them in this way.
        """
        return self._each(boards, (), lambda it: self._look_up("wins", it)).view(np.bool_)

    def values(self, boards: ArrayLike) -> NDArray[np.uint8]:
        """The Grundy value of each of many boards. It needs `measure="value"`."""
        return self._measures(boards, "value")

    def distances(self, boards: ArrayLike) -> NDArray[np.uint8]:
        """The moves that each game lasts with best play. It needs `measure="distance"`."""
        return self._measures(boards, "distance")

    def legal_mask(self, boards: ArrayLike) -> NDArray[np.bool_]:
        """For each of many boards, whether each of `moves` is legal."""
        array, masks = self._batch(boards), self._masks
        legal = self._each(array, masks.shape, lambda numbers: ~numbers[:, None] & masks == 0)
        return legal.view(np.bool_)

    def winning_mask(self, boards: ArrayLike) -> NDArray[np.bool_]:
        """For each of many boards, whether each of `moves` is legal and wins."""
        flags = self._each(boards, (len(self.moves),), lambda it: self._look_up("mask", it))
        return flags.view(np.bool_)

    def sample(
        self,
        count: int,
        seed: int | None = None,
        outcome: str | None = None,
        pieces: int | tuple[int, int] | None = None,
        distance: int | None = None,
        winning_moves: int | None = None,
    ) -> NDArray[np.uint8]:
        """Distinct boards as (count, rows, columns), drawn evenly from those that fit.

        `outcome` is "winning", "losing" or "balanced", and `pieces` a number, or the least and the
        most. A seed gives the boards that `nimtab sample` prints for it. Too few are an error.
        """

        def number(given: Any, name: str, most: int) -> int | None:
            return None if given is None else whole_number(given, name, 0, most)

        least, most = pieces if isinstance(pieces, tuple | list) else (pieces, pieces)
        least, most = number(least, "pieces", self._cells), number(most, "pieces", self._cells)
        game = self._game if distance is None else self._game.measuring("distance")
        table = self._whole if game.measure == self.measure else None
        numbers = (table or _native.Catalog(self._folder).grid(game, None, self._job)).sample(
            whole_number(count, "count", 0, 2**32 - 1),
            number(seed, "seed", 2**64 - 1),
            None if outcome is None else text(outcome, "outcome", "losing").lower(),
            (least or 0, self._cells if most is None else most),
            number(distance, "distance", 255),
            number(winning_moves, "winning_moves", 2**32 - 1),
            self._job,
        )
        if len(numbers) < count:
            raise InputError(
                f"found only {len(numbers):,} of the {count:,} boards asked for\n"
                "ask for fewer, or let more fit"
            )
        return self._boards(numbers)

    def __repr__(self) -> str:
        name = f"GridTable {self._game.name}"
        measure = "" if self.measure == "outcome" else f" {self.measure}s"
        return f"<nimtab.{name} {self.shape[0]}x{self.shape[1]} {self.rule}{measure}>"

    @cached_property
    def _masks(self) -> NDArray[np.uint64]:
        """The cells of each of `moves`, as the number of a position."""
        columns = self.shape[1]
        cells = [sum(1 << r * columns + c for r, c in move.cells) for move in self.moves]
        return np.array(cells, np.uint64)

    @cached_property
    def _kept(self) -> NDArray[np.uint64]:
        """The cells that each of `moves` leaves alone. A move may clear some besides its own."""
        full = (1 << self._cells) - 1
        return np.array([self._game.after(full, move) for move in self.moves], np.uint64)

    @cached_property
    def _symmetries(self) -> list[NDArray[np.uint64]]:
        """For each symmetry of the game, the image of each value of each byte of a number."""
        bits = np.uint64(1) << np.arange(self._cells, dtype=np.uint64).reshape(self.shape)
        images = [bits[::-1], bits[:, ::-1], bits[::-1, ::-1]]
        if self.shape[0] == self.shape[1]:
            images += [image.T for image in [bits, *images]]
        shifts = np.arange(0, self._cells, 8, dtype=np.uint64)[:, None]
        in_bytes = self._boards((np.arange(256, dtype=np.uint64) << shifts).ravel())
        moves = self._boards(np.concatenate([self._masks, self._kept]))
        return [
            (in_bytes * image).sum(axis=(1, 2)).reshape(-1, 256)
            for image in images
            if set(zip(*(moves * image).sum(axis=(1, 2)).reshape(2, -1), strict=True))
            == set(zip(self._masks, self._kept, strict=True))
        ]

    def _after_each(self, boards: Any, moves: Any) -> NDArray[Any]:
        array, indexes = self._batch(boards), integers(moves, "move", len(self.moves) - 1)
        if indexes.dtype.kind == "b":
            raise TypeError("the indexes of moves must be integers, not bools")
        if indexes.shape != (len(array),):
            raise InputError(
                f"move has the shape {indexes.shape}, for {len(array):,} boards\n"
                "pass one index of table.moves for each board"
            )
        needed = len(array) * 32 + array.size * (1 + array.itemsize)
        expect_room(needed, "the boards", "pass fewer at a time")
        numbers = self._numbers(array, 0)
        indexes = unsigned(indexes, "move", len(self.moves) - 1)
        if (illegal := np.flatnonzero(self._masks[indexes] & ~numbers)).size:
            at = illegal[0]
            raise InputError(
                f"move[{at}] is {self.moves[indexes[at]]}, which is not legal on board[{at}]\n"
                "legal_mask tells which moves are"
            )
        if array.ndim == 1:
            return numbers & self._kept[indexes]
        left = self._boards(numbers & self._kept[indexes])
        return left.astype(array.dtype) if isinstance(boards, np.ndarray) else left

    def _expect_measure(self, measure: str) -> None:
        if self.measure != measure:
            raise InputError(f"this table has no {measure}s\nopen it with measure={measure!r}")

    def _measures(self, boards: ArrayLike, measure: str) -> NDArray[np.uint8]:
        self._expect_measure(measure)
        return self._each(boards, (), lambda numbers: self._look_up("measure", numbers))

    def _batch(self, boards: ArrayLike) -> NDArray[Any]:
        """`boards` as an array of boards or of their numbers. The values are not yet checked."""
        if isinstance(self._shape, _LargeShape):
            raise InputError(
                "boards of this shape are too large to be asked about many at a time\n"
                "ask is_winning, grundy or winning_moves about each"
            )
        array = integers(boards, "boards", (1 << self._cells) - 1)
        if array.ndim == 1 and array.dtype.kind == "b" and array.size:
            raise TypeError("position numbers must be integers, not bools")
        if array.ndim != 1 and array.shape[1:] != self.shape:
            raise InputError(
                f"boards has the shape {array.shape}\npass n boards as (n, {self.shape[0]}, "
                f"{self.shape[1]}), n position numbers as (n,), or one board to is_winning"
            )
        return array

    def _each(
        self,
        boards: ArrayLike,
        width: tuple[int, ...],
        look_up: Callable[[NDArray[np.uint64]], NDArray[Any]],
    ) -> NDArray[np.uint8]:
        """What `look_up` gives for the numbers of `boards`: for each, bytes of this `width`."""
        array = self._batch(boards)
        expect_room(
            len(array) * max(width, default=1), "the answers", "pass fewer boards at a time"
        )
        answers = np.empty((len(array), *width), np.uint8)
        batch = _PACKED_BATCH if self._whole and self._whole.is_packed else _BATCH
        batch //= 1 + max(width, default=0) // _MOVES_A_LOOK_UP
        firsts = range(0, len(array), batch)

        def answer(first: int) -> None:
            numbers = self._numbers(array[first : first + batch], first)
            answers[first : first + batch] = look_up(numbers).reshape(len(numbers), *width)

        # Without a whole table the batches take turns, since solving has threads of its own.
        share(answer, firsts, self._job.threads if self._whole else 1)
        return answers

    def _boards(self, numbers: NDArray[np.uint64]) -> NDArray[np.uint8]:
        as_bytes = numbers.astype("<u8").view(np.uint8).reshape(-1, 8)
        cells = np.unpackbits(as_bytes, axis=1, count=self._cells, bitorder="little")
        return cells.reshape(-1, *self.shape)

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

    def _look_up(
        self, question: Literal["wins", "mask", "measure"], numbers: NDArray[np.uint64]
    ) -> NDArray[np.uint8]:
        if self._whole:
            return self._whole.look_up(question, numbers)
        return _native.Catalog(None).look_up(question, self._game, numbers.tolist(), self._job)

    def _table_for(self, pieces: int | _native.LargeBoard) -> _native.BoardTable:
        if self._whole and (type(pieces) is int or self._whole.covers(pieces)):
            return self._whole
        solved, process = self._solved
        if solved is None or process != os.getpid() or not solved.covers(pieces):
            catalog = _native.Catalog(self._folder)
            solved = catalog.grid(self._game, pieces, self._job)
            self._solved = solved, os.getpid()
        return solved


def _unpickled(game: _native.GridGame, file: str | None, job: dict[str, Any]) -> GridTable:
    return GridTable(game, None, new_job(**job), file)


def grid(
    game: str,
    shape: Shape | None = None,
    rule: str | None = None,
    measure: str = "outcome",
    tables: PathName | None = None,
    *,
    solve: bool = False,
    memory: Size | None = None,
    threads: int | None = None,
    progress: ProgressCallback | None = None,
) -> GridTable:
    """Open a game like "cram", "tactix", "chomp", "lines:2-3", "queen:1-" or "moves:FILE".

    The board is like "5x6" or (5, 6): by default 5x5, or that of the file. The rule is "misere" or
    "normal": by default the first for "tactix", and the second for any other. `measure` is
    "outcome", "value" or "distance".

    A folder named by `tables` or NIMTAB_TABLES is the only source. Otherwise the installed and
    built-in tables are searched. If none answers, a small board is solved in memory now, and on a
    larger one each small position is solved when it is asked about. Small means up to 30 cells or
    pieces for outcomes, and 28 for values and distances. A larger position is searched for about a
    second. With `solve`, a position is solved for as long as it takes, within `memory`, and even if
    a folder is named.

    Solving and the methods for many boards use `threads`, by default all cores. Solving calls
    `progress` with a `Progress`.
    """
    job = new_job(threads, progress, memory, solve=solve)
    return GridTable(read_game(game, shape, rule, measure), named_folder(tables), job)


def brom(
    shape: Shape = "5x5",
    rule: str = "misere",
    tables: PathName | None = None,
    *,
    measure: str = "outcome",
    solve: bool = False,
    memory: Size | None = None,
    threads: int | None = None,
    progress: ProgressCallback | None = None,
) -> GridTable:
    """As `grid`, for Piet Hein's TacTix: a move takes adjacent pieces from one row or column."""
    return grid(
        "tactix",
        shape,
        rule,
        measure,
        tables,
        solve=solve,
        memory=memory,
        threads=threads,
        progress=progress,
    )


GridMove = BromMove
