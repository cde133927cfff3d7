"""bowling, the octal game 0.77…7: a move takes 1 to K adjacent pins from a row."""

import json
from dataclasses import dataclass
from typing import Any, overload

import numpy as np
from numpy.typing import NDArray

from . import _native
from ._arguments import expect_room, integers, listed, most_moves, opponent, whole_number
from ._errors import InputError
from ._heap import HeapGame, HeapMove, Heaps, open_table
from ._job import PathName, ProgressCallback, named_folder, new_job

# Every other place may start a run, and each run becomes an item of several lists.
_PLACE_BYTES = 24
# In an analysis, a place may also start a run and some moves, each of which is a dict.
_EXPLAINED_PLACE_BYTES = 400


@dataclass(frozen=True, slots=True)
class RowMove:
    """A move that takes adjacent pins. It prints as its places, from 1, like "5" or "5-6"."""

    start: int
    """The index of the leftmost pin taken, from 0."""
    pins: int
    """How many are taken."""

    def __str__(self) -> str:
        first, last = self.start + 1, self.start + self.pins
        return str(first) if first == last else f"{first}-{last}"


class BowlingGame(HeapGame):
    """An octal game whose positions may also be rows of pins. `nimtab.bowling` opens one.

    A row is text like "10110111", or a list or 1-D array of bools, and its moves are `RowMove`s.
    Integers are the sizes of heaps. A list like `[1, 1]` is refused, since it may be two heaps or
    a row of two adjacent pins.
    """

    @property
    def k(self) -> int:
        """The most pins that a move takes."""
        return self.code.count("7")

    def grundy(self, position: str | Heaps) -> int:
        """The Grundy value of one heap, of several, or of a row."""
        return self._table.grundy(self._heaps(position))

    def is_winning(self, position: str | Heaps) -> bool:
        """Whether the player about to move wins."""
        return self._table.is_winning(self._heaps(position))

    @overload
    def winning_moves(
        self, position: str | NDArray[np.bool_], limit: int | None = None
    ) -> list[RowMove]: ...
    @overload
    def winning_moves(self, position: Heaps, limit: int | None = None) -> list[HeapMove]: ...
    def winning_moves(
        self, position: Any, limit: int | None = None
    ) -> list[RowMove] | list[HeapMove]:
        """As for any game on heaps. In a row, the most pins come first, and then the leftmost."""
        if (row := _row(position, self.k)) is None:
            return super().winning_moves(position, limit)
        self._within_reach(row.runs())
        found = self._table.winning_moves(row, most_moves(limit))
        return [RowMove(*move) for move in listed(found, limit)]

    @overload
    def best_move(
        self, position: str | NDArray[np.bool_], *, mistakes: int = 0, seed: int | None = None
    ) -> RowMove | None: ...
    @overload
    def best_move(
        self, position: Heaps, *, mistakes: int = 0, seed: int | None = None
    ) -> HeapMove | None: ...
    def best_move(
        self, position: Any, *, mistakes: int = 0, seed: int | None = None
    ) -> RowMove | HeapMove | None:
        """The first winning move, or else one that takes one pin. None if no pin stands.

        In a row, the first winning move is the one that the contest's judge expects. The options
        are those of `HeapGame.best_move`.
        """
        if (row := _row(position, self.k)) is None:
            return super().best_move(position, mistakes=mistakes, seed=seed)
        self._within_reach(row.runs())
        move = self._table.choose(row, *opponent(mistakes, seed))
        return None if move is None else RowMove(*move)

    def explain(self, position: str | Heaps) -> dict[str, Any]:
        """What `nimtab explain --json` prints. Places and heaps count from 1 in it."""
        if (row := _row(position, self.k)) is None:
            heaps: Any = position
            return super().explain(heaps)
        runs = self._within_reach(row.runs())
        expect_room(_EXPLAINED_PLACE_BYTES * sum(runs), "this analysis", "pass a shorter row")
        analysis: dict[str, Any] = json.loads(self._table.explain(row))
        return analysis

    def after(self, position: Any, move: RowMove | HeapMove | str) -> Any:
        """The position that a legal move leaves: heaps, or a row as text or an array of bools."""
        taken: Any = move
        if (row := _row(position, self.k)) is None:
            return super().after(position, taken)
        if isinstance(move, RowMove):
            start = whole_number(move.start, "move.start", 0, 2**32 - 1)
            taken = start, whole_number(move.pins, "move.pins", 0, 2**32 - 1)
        elif not isinstance(move, str):
            raise TypeError(f"a move in a row is a RowMove or a str, not {type(move).__name__}")
        left = self._table.after(row, taken)
        if isinstance(position, str):
            return left
        return np.frombuffer(left.encode(), np.uint8) == ord("1")

    def _expect_heaps(self, positions: NDArray[np.uint64]) -> None:
        super()._expect_heaps(positions)
        if positions.ndim == 2:
            for heaps in positions[positions.max(axis=1) <= 1]:
                _expect_no_row(heaps, self.k)

    def _heaps(self, position: Any) -> list[int]:
        row = _row(position, self.k)
        return super()._heaps(position) if row is None else self._within_reach(row.runs())


def _row(position: object, k: int) -> _native.Row | None:
    """`position` as a row, or None if it is heaps."""
    if isinstance(position, str):
        expect_room(_PLACE_BYTES * len(position), "this row", "pass a shorter one")
        return _native.Row(position)
    if isinstance(position, int):
        return None
    pins = integers(position, "heaps", _native.MAX_HEAP)
    if pins.dtype.kind != "b":
        _expect_no_row(pins, k)
        return None
    if pins.ndim != 1:
        raise InputError(f"this row has the shape {pins.shape}\npass one row at a time")
    expect_room(_PLACE_BYTES * pins.size, "this row", "pass a shorter one")
    digits = pins.astype(np.uint8) + np.uint8(ord("0"))
    # Text cannot spell a row of no places, and one empty place plays the same.
    return _native.Row(digits.tobytes().decode() or "0")


def _expect_no_row(heaps: NDArray[Any], k: int) -> None:
    """Raise if `heaps` are only 0 and 1, and would be another position as a row."""
    # Pins that stand apart are heaps of 1 in either reading, and with K = 1 all pins are.
    if k == 1 or heaps.ndim != 1 or heaps.size < 2 or heaps.min() < 0 or heaps.max() > 1:
        return
    if (heaps[1:] & heaps[:-1]).any():
        raise InputError(
            "a list of only 0 and 1 may be a row of pins or the sizes of heaps\n"
            "for a row, pass bools, or text like '11'; "
            f"for heaps, pass it to nimtab.heap('take:1-{k}')"
        )


def bowling(
    k: int,
    up_to: int | None = None,
    tables: PathName | None = None,
    *,
    rule: str = "normal",
    effort: int = 1,
    solve: bool = False,
    threads: int | None = None,
    progress: ProgressCallback | None = None,
) -> BowlingGame:
    """Open the game in which a move takes 1 to `k` adjacent pins. With `k` = 2 it is Kayles.

    `up_to` is the longest run of pins, and the other arguments are those of `nimtab.heap`. The
    built-in tables hold `k` = 1 to 20 up to 2000 pins.
    """
    code = _native.Code.bowling(whole_number(k, "k", 1, 255))
    job = new_job(threads, progress, None, effort, solve)
    return BowlingGame(open_table(code, up_to, named_folder(tables), job, rule), up_to, effort)
