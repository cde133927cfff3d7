"""Checking numbers and arrays. Nothing is rounded, wrapped or reshaped to make it fit."""

import operator
from collections.abc import Sequence
from functools import cache
from typing import Any, SupportsIndex, TypeVar

import numpy as np
from numpy.typing import NDArray

from ._errors import InputError, ResourceError
from ._native import fits_in_memory

_Move = TypeVar("_Move")

# A huge heap of a periodic game can have more winning moves than any memory holds. This many take
# about 250 MiB.
MOST_MOVES = 1_000_000


def whole_number(given: SupportsIndex, name: str, least: int, most: int) -> int:
    """`given` as an int from `least` to `most`."""
    if isinstance(given, bool | np.bool_) or not hasattr(given, "__index__"):
        raise TypeError(f"{name} must be an int, not {type(given).__name__}")
    if isinstance(given, np.ndarray):
        _expect_plain(given, name)
    number = operator.index(given)
    if not least <= number <= most:
        # Python refuses to print an int of thousands of digits.
        shown = f"{number:,}" if number.bit_length() <= 128 else "far out of range"
        raise InputError(f"{name} is {shown}, but must be from {least:,} to {most:,}")
    return number


def text(given: str, name: str, example: str) -> str:
    """`given`, which must be a str."""
    if not isinstance(given, str):
        raise TypeError(f"{name} must be a str like {example!r}, not {type(given).__name__}")
    return given


def opponent(mistakes: int, seed: int | None) -> tuple[int, int | None]:
    """The options of `best_move`, checked."""
    if type(mistakes) is not int or not 0 <= mistakes <= 100:
        mistakes = whole_number(mistakes, "mistakes", 0, 100)
    return mistakes, None if seed is None else whole_number(seed, "seed", 0, 2**64 - 1)


def most_moves(limit: int | None) -> int:
    """How many winning moves to look for."""
    return MOST_MOVES if limit is None else whole_number(limit, "limit", 0, MOST_MOVES)


def listed(found: tuple[list[_Move], bool], limit: int | None) -> list[_Move]:
    """The moves that were found, which without a `limit` must be all that there are."""
    moves, complete = found
    if limit is None and not complete:
        raise ResourceError(
            f"this position has more than {MOST_MOVES:,} winning moves\n"
            "pass a limit, or call best_move"
        )
    return moves


def expect_room(needed: int, purpose: str, remedy: str) -> None:
    """Raise unless `needed` more bytes of memory can be had."""
    if not fits_in_memory(min(needed, 2**64 - 1)):
        cause = f"{purpose} would take {needed >> 20:,} MiB, which is more memory than is free"
        raise ResourceError(f"{cause}\n{remedy}")


def integers(given: object, name: str, most: int) -> NDArray[Any]:
    """`given` as an array of an integer or bool type. An array is not copied.

    The caller checks the values. `most` only serves the message about one that fits no such type.
    """
    if isinstance(given, str | bytes):
        raise TypeError(f"{name} must be a list or an array, not {type(given).__name__}")
    _expect_plain(given, name)
    if isinstance(given, range):
        count = max((given.stop - given.start) // given.step, 0)
        # numpy first makes a list of Python's ints, which take some 40 bytes each.
        expect_room(48 * count, name, "pass fewer at a time")
    try:
        array = np.asarray(given)
    except ValueError:
        raise InputError(f"the lists in {name} differ in length") from None
    if array.dtype.kind in "biu":
        return array
    if not isinstance(given, list | tuple | range):
        kind = array.dtype if array.ndim else type(given).__name__
        raise TypeError(f"{name} must hold integers, not {kind}")
    # numpy also falls back on floats or objects for an empty list, and for very large ints.
    items = np.asarray(given, dtype=object)
    numbers = [whole_number(item, f"an item of {name}", 0, most) for item in items.flat]
    return np.array(numbers, np.uint64).reshape(items.shape)


def _expect_plain(given: object, name: str) -> None:
    """Raise if `given` is ragged, or has masked values at any depth. numpy would drop the masks."""
    level: list[Any] = [given]
    # A batch of boards has three levels of lists, and then its cells.
    for _ in range(4):
        kinds = set(map(type, level))
        arrays = [kind for kind in kinds if issubclass(kind, np.ndarray)]
        if set(arrays) - {np.ndarray} and any(map(np.ma.is_masked, level)):
            raise InputError(f"{name} has masked values\nfill them in, or leave them out")
        if not any(map(_is_nested, kinds)) or kinds == {range}:
            return
        if len(set(map(_length, level))) > 1:
            raise InputError(f"the lists in {name} differ in length")
        if len(arrays) == len(kinds):
            return
        level = [item for items in level if _length(items) for item in items]


@cache
def _is_nested(kind: type) -> bool:
    return issubclass(kind, Sequence | np.ndarray) and not issubclass(kind, str | bytes)


def _length(item: Any) -> int | None:
    kind: type = type(item)
    is_scalar = not _is_nested(kind) or getattr(item, "ndim", None) == 0
    return None if is_scalar else len(item)


def unsigned(array: NDArray[Any], name: str, most: int, first: int = 0) -> NDArray[np.uint64]:
    """A contiguous copy of `array`, whose values must be from 0 to `most`.

    `first` is the index that `array[0]` has in the argument `name`.
    """
    # A negative number wraps to one above any `most`, so one comparison finds both faults.
    copy = array.astype(np.uint64, order="C")
    if copy.size and int(copy.max()) > most:
        at = np.unravel_index(int(copy.argmax()), copy.shape)
        place = ", ".join(str(index) for index in (at[0] + first, *at[1:]))
        allowed = "0 or 1" if most == 1 else f"from 0 to {most:,}"
        raise InputError(f"{name}[{place}] is {int(array[at]):,}, but must be {allowed}")
    return copy
