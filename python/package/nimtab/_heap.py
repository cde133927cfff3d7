"""Games on heaps: a position is some heaps, and a move takes from one and may split the rest."""

import json
import operator
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, SupportsIndex, TypeAlias

import numpy as np
from numpy.typing import ArrayLike, NDArray

from . import _native
from ._arguments import (
    expect_room,
    integers,
    listed,
    most_moves,
    opponent,
    text,
    unsigned,
    whole_number,
)
from ._errors import InputError, MissingTableError
from ._function import FunctionGame, UpTo, read_function
from ._job import PathName, ProgressCallback, Size, named_folder, new_job
from ._native import MAX_HEAP, MAX_UP_TO

Heaps: TypeAlias = SupportsIndex | Sequence[int] | NDArray[Any]

# Values are copied this many at a time, so that Ctrl-C is heard in between.
_BATCH = 1 << 20
# A heap on its way to the library is a Python int in a list, and an item of two arrays.
_HEAP_BYTES = 56


@dataclass(frozen=True, slots=True)
class Period:
    """A proved period: g(n + length) = g(n) for every n from `start` on. Both are the least."""

    start: int
    length: int


@dataclass(frozen=True, slots=True, order=True)
class HeapMove:
    """A move in one heap. `heaps[move.heap : move.heap + 1] = move.leave` plays it."""

    heap: int
    """The index of the heap in the position, from 0."""
    take: int
    """How many are taken from it."""
    leave: tuple[int, ...]
    """The heaps that are left in its place, rising. None of them is empty."""


class HeapGame:
    """Who wins a game on heaps, and with which moves. `nimtab.heap` opens one.

    A position is the size of one heap, or a list or 1-D array of sizes.
    With a period or a formula, heaps of up to 10**18 are answered, whatever `up_to` is. Under
    the misère rule there are no Grundy values, and a position past the table is searched.
    """

    def __init__(self, table: _native.HeapTable, up_to: Any, effort: int = 1) -> None:
        self._table, self._effort = table, effort
        self._up_to = table.up_to if up_to is None else operator.index(up_to)

    def __getstate__(self) -> dict[str, Any]:
        return {**vars(self), "_table": self._table.pickled()}

    def __setstate__(self, state: dict[str, Any]) -> None:
        stored, code, rule, is_endless = state["_table"]
        job = new_job(None, None, None, state["_effort"])
        vars(self).update(state, _table=_native.HeapTable(stored, code, rule, is_endless, job))

    def __deepcopy__(self, _: object) -> "HeapGame":
        return self

    @property
    def code(self) -> str:
        """The rules in their plain form, like "0.137" or "nim"."""
        return self._table.code

    @property
    def rule(self) -> str:
        """Either "normal", where whoever moves last wins, or "misere"."""
        return self._table.rule

    @property
    def order(self) -> int | None:
        """The number of elements of its misère quotient, or None if it needs no quotient."""
        return self._table.order

    @property
    def up_to(self) -> int:
        """The last heap of `values()`."""
        return self._up_to

    @property
    def period(self) -> Period | None:
        """The period, if the table proves one."""
        period = self._table.period
        return None if period is None else Period(*period)

    def values(self) -> NDArray[np.uint32]:
        """The Grundy values g(0) to g(up_to), as a new array."""
        count = self._up_to + 1
        expect_room(4 * count, f"{count:,} values", "pass a smaller up_to, or ask grundy(n)")
        values = np.empty(count, np.uint32)
        for first in range(0, count, _BATCH):
            values[first : first + _BATCH] = self._table.values(first, min(_BATCH, count - first))
        return values

    def grundy(self, position: Heaps) -> int:
        """The Grundy value of one heap, or the xor of those of several."""
        return self._table.grundy(self._heaps(position))

    def is_winning(self, position: Heaps) -> bool:
        """Whether the player about to move wins."""
        return self._table.is_winning(self._heaps(position))

    def winning_moves(self, position: Heaps, limit: int | None = None) -> list[HeapMove]:
        """The moves that leave the other player losing, by heap, take and leave.

        With a `limit`, it gives only the first so many. More than a million are an error.
        """
        found = self._table.winning_moves(self._heaps(position), most_moves(limit))
        return [_heap_move(*move) for move in listed(found, limit)]

    def best_move(
        self, position: Heaps, *, mistakes: int = 0, seed: int | None = None
    ) -> HeapMove | None:
        """The first winning move, or else one that takes the fewest. None if there is no move.

        On `mistakes` percent of calls it throws a win away if it can. With a `seed` it varies among
        equally good moves. The same seed makes the same choices, so pass a new one for each turn.
        """
        move = self._table.choose(self._heaps(position), *opponent(mistakes, seed))
        return None if move is None else _heap_move(*move)

    def explain(self, position: Heaps) -> dict[str, Any]:
        """What `nimtab explain --json` prints. Heaps count from 1 in it."""
        analysis: dict[str, Any] = json.loads(self._table.explain(self._heaps(position)))
        return analysis

    def after(self, position: Heaps, move: HeapMove | str) -> list[int]:
        """The heaps that a legal move leaves. As text, a move is like "heap 1: take 2"."""
        taken: Any = move
        if isinstance(move, HeapMove):
            heap = whole_number(move.heap, "move.heap", 0, 2**32 - 1)
            leave = [whole_number(size, "a heap of move.leave", 0, MAX_HEAP) for size in move.leave]
            taken = heap, whole_number(move.take, "move.take", 0, MAX_HEAP), leave
        elif not isinstance(move, str):
            raise TypeError(f"a move on heaps is a HeapMove or a str, not {type(move).__name__}")
        return self._table.after(_sizes(position), taken)

    def are_winning(self, positions: ArrayLike | Sequence[Any]) -> NDArray[np.bool_]:
        """`is_winning` for each of a list of positions, or much faster, of an array.

        An (n,) array holds n single heaps, and an (n, heaps) array is padded with empty heaps.
        """
        if isinstance(positions, list | tuple):
            return np.array([self.is_winning(position) for position in positions], np.bool_)
        array = integers(positions, "positions", MAX_HEAP)
        if array.ndim not in (1, 2):
            raise InputError(
                f"positions has the shape {array.shape}\n"
                "pass n positions as (n, heaps), n single heaps as (n,), or one to is_winning"
            )
        expect_room(len(array), "the answers", "pass fewer positions at a time")
        if array.dtype.kind == "b" or not array.size:
            return np.array([self.is_winning(position) for position in array], np.bool_)
        answers, width = np.empty(len(array), np.bool_), array.size // len(array)
        step = max(_BATCH // width, 1)
        for first in range(0, len(array), step):
            heaps = unsigned(array[first : first + step], "positions", MAX_HEAP, first)
            self._expect_heaps(heaps)
            answers[first : first + step] = self._table.are_winning(heaps.ravel(), width)
        return answers

    def __repr__(self) -> str:
        rule = "" if self.rule == "normal" else f" {self.rule}"
        return f"<nimtab.{type(self).__name__} {self.code}{rule} up to {self.up_to:,}>"

    def _heaps(self, position: Any) -> list[int]:
        return self._within_reach(_sizes(position))

    def _expect_heaps(self, positions: NDArray[np.uint64]) -> None:
        """Raise unless it answers each of a batch of positions."""
        self._within_reach([int(positions.max())])

    def _within_reach(self, heaps: list[int]) -> list[int]:
        largest = max(heaps, default=0)
        if self.order is None and not self._table.reaches(largest):
            remedy = (
                f"open the game with up_to={largest}"
                if largest <= MAX_UP_TO
                else "only a period reaches so far; a larger up_to may prove one"
                if self._table.may_have_period
                else "no table reaches so far, and a formula answers only where no folder is named"
            )
            raise MissingTableError(
                f"the values of {self.code} stop at {self._table.up_to:,}, "
                f"short of {largest:,}\n{remedy}"
            )
        return heaps


def _sizes(position: Any) -> list[int]:
    if isinstance(position, int | np.integer):
        return [whole_number(position, "the heap", 0, MAX_HEAP)]
    array = integers(position, "heaps", MAX_HEAP)
    if array.dtype.kind == "b":
        raise TypeError("the sizes of heaps must be integers, not bools")
    if array.ndim > 1:
        raise InputError(f"heaps has the shape {array.shape}\npass one position at a time")
    expect_room(_HEAP_BYTES * array.size, "this position", "pass fewer heaps")
    sizes: list[int] = unsigned(np.atleast_1d(array), "heaps", MAX_HEAP).tolist()
    return sizes


def _heap_move(heap: int, take: int, leave: list[int]) -> HeapMove:
    return HeapMove(heap, take, tuple(leave))


def read_code(code: str) -> _native.Code:
    """The rules that `code` spells or names."""
    return _native.Code(text(code, "code", "0.137"))


def open_table(
    code: _native.Code,
    up_to: Any,
    folder: str | None,
    job: _native.Job,
    rule: str = "normal",
) -> _native.HeapTable:
    """A table that reaches `up_to`, or with None, the longest."""
    if up_to is not None:
        up_to = whole_number(up_to, "up_to", 0, MAX_UP_TO)
    return _native.Catalog(folder).heap(code, text(rule, "rule", "normal"), up_to, job)


def heap(
    game: str,
    up_to: UpTo | None = None,
    rule: str = "normal",
    tables: PathName | None = None,
    *,
    effort: int = 1,
    solve: bool = False,
    memory: Size | None = None,
    threads: int | None = None,
    progress: ProgressCallback | None = None,
) -> HeapGame | FunctionGame:
    """Open a game like "nim", "grundys-game", "0.137", "take:2,3" or "subtract:primes".

    The text of a function, like "lambda n: [n - 1, n - 3]", gives a `FunctionGame`. So do
    "moves:FILE" and the names of functions, like "wythoff".

    `up_to` is the last heap: by default that of the longest table, or else 10,000. A function may
    have one for each parameter. A folder named by `tables` or NIMTAB_TABLES is the only source.
    Otherwise the installed and built-in tables are searched, and if none reaches `up_to`, a formula
    answers or the values are computed in memory. That uses `threads`, by default all cores, and
    calls `progress` with a `Progress`.

    With `solve`, it computes what a named folder lacks too, and searches a function's position for
    as long as that takes, within `memory`.

    Under the rule "misere" a quotient is computed instead, by default as far as is quick. `effort`
    multiplies the work that is allowed for one of its heaps, and for the search past it.
    """
    job, folder = new_job(threads, progress, memory, effort, solve), named_folder(tables)
    if function := read_function(game, rule):
        return FunctionGame(function, up_to, folder, job)
    return HeapGame(open_table(read_code(game), up_to, folder, job, rule), up_to, effort)
