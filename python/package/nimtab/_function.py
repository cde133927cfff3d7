"""Games on heaps that are given as the text of a function, which nimtab runs itself."""

import json
import math
import os
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import Any, SupportsIndex, TypeAlias

import numpy as np
from numpy.typing import NDArray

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
from ._errors import InputError, no_grundy_values
from ._job import new_job, travelling

Heap: TypeAlias = int | tuple[int, ...]
Heaps: TypeAlias = SupportsIndex | Sequence[Heap] | NDArray[Any]
UpTo: TypeAlias = int | Sequence[int]

_LARGEST = 2**63 - 1
# Values are copied this many at a time, so that Ctrl-C is heard in between.
_BATCH = 1 << 20


@dataclass(frozen=True, slots=True, order=True)
class FunctionMove:
    """A move in one heap. `heaps[move.heap : move.heap + 1] = move.leave` plays it."""

    heap: int
    """The index of the heap in the position, from 0."""
    leave: tuple[Heap, ...]
    """The heaps that are left in its place, rising."""


class FunctionGame:
    """Who wins a game that a function gives, and with which moves. `nimtab.heap` opens one.

    A heap is an int, or a tuple if the function has several parameters. A position is one heap, or
    a list or an array of heaps. Any heap may be asked about: one outside the table is searched.
    """

    def __init__(
        self, game: _native.Game, up_to: UpTo | None, folder: str | None, job: _native.Job
    ) -> None:
        # A table may be opened later, when the working directory has changed.
        self._game, self._folder, self._job = game, folder and os.path.abspath(folder), job
        self._width, self._bounds = len(game.parameters), read_bounds(up_to)
        self._table: _native.Oracle | None = None
        # The oracle of the last position outside the table, which remembers what it has found.
        self._last: _native.Oracle | None = None
        if self._bounds is not None and game.rule == "normal":
            self._solved_table()

    def __reduce__(self) -> tuple[object, ...]:
        return _unpickled, (self.code, self.rule, self._bounds, self._folder, travelling(self._job))

    def __deepcopy__(self, _: object) -> "FunctionGame":
        return self

    @property
    def code(self) -> str:
        """The name of the game, or else the text of its function."""
        return self._game.name

    @property
    def parameters(self) -> tuple[str, ...]:
        """The names of the numbers that a heap has."""
        return tuple(self._game.parameters)

    @property
    def rule(self) -> str:
        """Either "normal", where whoever moves last wins, or "misere"."""
        return self._game.rule

    @property
    def period(self) -> None:
        """No period of a function is ever proved."""
        return None

    @property
    def up_to(self) -> Heap:
        """The last heap of `values()`."""
        return self._heap(self._last_heap())

    def values(self) -> NDArray[np.uint32]:
        """The Grundy values of the heaps up to `up_to`, with an axis for each parameter."""
        table = self._solved_table()
        shape = [bound + 1 for bound in table.up_to]
        # The table may be larger than was asked for. Its later rows need not be read.
        wanted = [bound + 1 for bound in self._last_heap()]
        count = wanted[0] * math.prod(shape[1:])
        expect_room(8 * count, f"{count:,} values", "pass a smaller up_to, or ask grundy(heap)")
        values = np.empty(count, np.uint32)
        for first in range(0, count, _BATCH):
            heap = list(map(int, np.unravel_index(first, shape)))
            values[first : first + _BATCH] = table.values(heap, min(_BATCH, count - first))
        return np.ascontiguousarray(values.reshape(-1, *shape[1:])[tuple(map(slice, wanted))])

    def grundy(self, position: Heaps) -> int:
        """The Grundy value of one heap, or the xor of those of several."""
        heaps = self._position(position)
        if self.rule != "normal" or (value := self._oracle(heaps).value(heaps)) is None:
            raise no_grundy_values()
        return value

    def is_winning(self, position: Heaps) -> bool:
        """Whether the player about to move wins."""
        heaps = self._position(position)
        return self._oracle(heaps).is_winning(heaps)

    def are_winning(self, positions: Iterable[Heaps]) -> NDArray[np.bool_]:
        """`is_winning` for each of a list or an array of positions."""
        return np.array([self.is_winning(position) for position in positions], np.bool_)

    def winning_moves(self, position: Heaps, limit: int | None = None) -> list[FunctionMove]:
        """The moves that leave the other player losing, by heap and then by what they leave.

        With a `limit`, it gives only the first so many. More than a million are an error.
        """
        heaps = self._position(position)
        found = self._oracle(heaps).winning_moves(heaps, most_moves(limit))
        return [self._move(*move) for move in listed(found, limit)]

    def best_move(
        self, position: Heaps, *, mistakes: int = 0, seed: int | None = None
    ) -> FunctionMove | None:
        """The first winning move, or else the first move. None if there is no move.

        `mistakes` and `seed` are as in `HeapGame.best_move`.
        """
        heaps = self._position(position)
        move = self._oracle(heaps).choose(heaps, *opponent(mistakes, seed))
        return None if move is None else self._move(*move)

    def explain(self, position: Heaps) -> dict[str, Any]:
        """What `nimtab explain --json` prints. Heaps count from 1 in it."""
        heaps = self._position(position)
        analysis: dict[str, Any] = json.loads(self._oracle(heaps).explain(heaps))
        return analysis

    def after(self, position: Heaps, move: FunctionMove | str) -> list[Heap]:
        """The heaps that a legal move leaves. As text, a move is like "heap 1: leave 6"."""
        if isinstance(move, FunctionMove):
            heap = whole_number(move.heap, "move.heap", 0, 2**32 - 1)
            leave = self._position(list(move.leave)).numbers
            move = f"heap {heap + 1}: leave {' '.join(map(str, leave)) or 'nothing'}"
        taken = text(move, "a move that is no FunctionMove", "heap 1: leave 6")
        numbers = self._game.after(self._position(position), taken).numbers
        starts = range(0, len(numbers), self._width)
        return [self._heap(numbers[start : start + self._width]) for start in starts]

    def __repr__(self) -> str:
        rule = "" if self.rule == "normal" else f" {self.rule}"
        return f"<nimtab.FunctionGame {self.code}{rule}>"

    def _heap(self, numbers: list[int]) -> Heap:
        return numbers[0] if self._width == 1 else tuple(numbers)

    def _move(self, heap: int, leave: list[list[int]]) -> FunctionMove:
        return FunctionMove(heap, tuple(map(self._heap, leave)))

    def _last_heap(self) -> list[int]:
        bounds = self._bounds or self._solved_table().up_to
        return bounds * self._width if len(bounds) == 1 else bounds

    def _position(self, position: Any) -> _native.Position:
        if isinstance(position, int | np.integer):
            position = [whole_number(position, "the heap", 0, _LARGEST)]
        array = np.atleast_1d(integers(position, "heaps", _LARGEST))
        if array.dtype.kind == "b":
            raise TypeError("the numbers of heaps must be integers, not bools")
        one_heap = () if self._width == 1 else (self._width,)
        if array.shape != (0,) and one_heap not in (array.shape, array.shape[1:]):
            heap = ", ".join(self.parameters).join("()") if one_heap else "an int"
            raise InputError(
                f"heaps has the shape {array.shape}\npass one heap as {heap}, or a list of heaps"
            )
        expect_room(56 * array.size, "this position", "pass fewer heaps")
        return _native.Position.of_heaps(unsigned(array, "heaps", _LARGEST).ravel().tolist())

    def _solved_table(self) -> _native.Oracle:
        if self.rule != "normal":
            raise no_grundy_values()
        if self._table is None:
            catalog = _native.Catalog(self._folder)
            self._table = catalog.function(self._game, self._bounds, self._job)
        return self._table

    def _oracle(self, heaps: _native.Position) -> _native.Oracle:
        for oracle in self._table, self._last:
            if oracle and oracle.extend_to(heaps, self._job):
                return oracle
        self._last = oracle = _native.Catalog(self._folder).position(self._game, heaps, self._job)
        return oracle


def read_function(game: str, rule: str) -> _native.Game | None:
    """The game that `game` names, if that is a function."""
    if callable(game):
        raise TypeError("pass the text of a lambda as a str, or a Python function to nimtab.game")
    return _native.Game.of_function(text(game, "code", "0.137"), text(rule, "rule", "normal"))


def read_bounds(up_to: UpTo | None) -> list[int] | None:
    """One bound for all numbers of a heap, or one for each."""
    if up_to is None:
        return None
    bounds: Any = up_to if isinstance(up_to, tuple | list) else [up_to]
    return [whole_number(bound, "up_to", 0, _native.MAX_UP_TO) for bound in bounds]


def _unpickled(
    code: str, rule: str, up_to: UpTo | None, folder: str | None, job: dict[str, Any]
) -> FunctionGame:
    game = read_function(code, rule)
    if game is None:
        raise InputError(f"{code} is no function")
    return FunctionGame(game, up_to, folder, new_job(**job))
