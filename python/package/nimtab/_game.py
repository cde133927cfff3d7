"""Any game whose moves a Python function lists. Its states may be anything that is hashable."""

import reprlib
from collections.abc import Callable, Hashable, Iterable, Iterator
from itertools import islice
from threading import RLock
from typing import Any, Protocol, TypeAlias

from . import _native
from ._arguments import text
from ._errors import InputError, no_grundy_values
from ._job import Size, new_job


class Successors(Protocol):
    """A mapping from each state to its options, as a dict or a networkx graph is."""

    def __getitem__(self, state: Any, /) -> Iterable[Any]: ...


Moves: TypeAlias = Callable[[Any], Iterable[Any]] | Successors


class _Numbering:
    """Gives each state a number, since the library searches only numbers."""

    def __init__(self, moves: Moves) -> None:
        self.moves = moves
        self._numbers: dict[Hashable, int] = {}
        self._states: list[Hashable] = []
        self._lock = RLock()

    def numbers(self, position: Any) -> list[int]:
        """The number of a state, or those of a list of states."""
        return [self._number(it) for it in (position if isinstance(position, list) else [position])]

    def options(self, state: Any) -> Iterable[Any]:
        if callable(self.moves):
            options = self.moves(state)
        else:
            try:
                options = self.moves[state]
            except KeyError:
                raise InputError(
                    f"the moves have no entry for {reprlib.repr(state)}\n"
                    "if the game ends there, give it an empty list of options"
                ) from None
        if isinstance(options, str | bytes) or not isinstance(options, Iterable):
            raise TypeError(
                f"the options of {reprlib.repr(state)} must be a list or another iterable, "
                f"not {type(options).__name__}"
            )
        return options

    def numbered_options(self, number: int) -> Iterator[list[int]]:
        for option in self.options(self._states[number]):
            yield self.numbers(option)

    def describe(self, numbers: list[int]) -> str:
        return " + ".join(reprlib.repr(self._states[number]) for number in numbers)

    def _number(self, state: Hashable) -> int:
        number = self._numbers.get(state)
        if number is None:
            with self._lock:
                self._states.append(state)
                number = self._numbers.setdefault(state, len(self._states) - 1)
        return number


class Game:
    """Who wins a game of your own, and with which moves. `nimtab.game` makes one.

    A position is a state, or a list of states that are played side by side. A move is given as the
    position that it leaves. The game remembers what it has found, so the options of a state must
    never change.
    """

    def __init__(self, moves: Moves, rule: str, effort: int, memory: Size | None) -> None:
        self._numbering, self._bounds = _Numbering(moves), (effort, memory)
        self._search = _native.States(
            self._numbering.numbered_options,
            self._numbering.describe,
            text(rule, "rule", "normal"),
            new_job(None, None, memory, effort),
        )

    def __reduce__(self) -> tuple[object, ...]:
        return Game, (self._numbering.moves, self.rule, *self._bounds)

    @property
    def rule(self) -> str:
        """Either "normal", where whoever moves last wins, or "misere"."""
        return self._search.rule

    def is_winning(self, position: Any) -> bool:
        """Whether the player about to move wins."""
        return self._search.is_winning(self._numbering.numbers(position))

    def grundy(self, position: Any) -> int:
        """The Grundy value of a state, or the xor of those of a list. It needs the normal rule."""
        value = self._search.grundy(self._numbering.numbers(position))
        if value is None:
            raise no_grundy_values()
        return value

    def winning_moves(self, position: Any) -> list[Any]:
        """The options that leave the other player losing, in the order of your function.

        For a list, each is the whole list that the move leaves.
        """
        return list(self._winning(position))

    def best_move(self, position: Any) -> Any:
        """The first winning move, or else the first move. None if there is no move."""
        moves = list(islice(self._winning(position), 1)) or islice(self._options(position), 1)
        return next(iter(moves), None)

    def __repr__(self) -> str:
        return f"<nimtab.Game {self.rule}>"

    def _winning(self, position: Any) -> Iterator[Any]:
        if self.is_winning(position):
            yield from (left for left in self._options(position) if not self.is_winning(left))

    def _options(self, position: Any) -> Iterator[Any]:
        """The positions that the moves leave. An option that a state repeats comes once."""
        is_sum = isinstance(position, list)
        for index, state in enumerate(position if is_sum else [position]):
            seen = set()
            for option in self._numbering.options(state):
                numbers = tuple(sorted(self._numbering.numbers(option)))
                if numbers not in seen:
                    seen.add(numbers)
                    states = option if isinstance(option, list) else [option]
                    yield [*position[:index], *states, *position[index + 1 :]] if is_sum else option


def game(
    moves: Moves, rule: str = "normal", *, effort: int = 1, memory: Size | None = None
) -> Game:
    """Make a game from `moves`, which gives the options of any state.

    It is a function, or a mapping such as a dict or a directed networkx graph. A state is anything
    that is hashable. An option is a state, or a list of states if the move splits the game into
    independent components. Play must always end: a cycle is an `InputError` that shows it.

    One question may look at about 2**27 moves times `effort`. The search keeps within `memory`, by
    default 400 MiB times `effort`, which does not count your states themselves.
    """
    if isinstance(moves, str | bytes) or not (callable(moves) or hasattr(moves, "__getitem__")):
        raise TypeError(
            f"moves must be a function or a mapping, not {type(moves).__name__}; "
            "nimtab.heap takes the text of a lambda"
        )
    return Game(moves, rule, effort, memory)
