"""The games played out by their rules, with no table and no code of the package."""

from functools import cache, reduce
from itertools import count
from operator import xor


def brom_moves(pieces):
    """The name and the cells of each move from a frozenset of (row, column), sorted."""
    moves = {}
    for first in pieces:
        for down, across in [(0, 1), (1, 0)]:
            last, cells = first, ()
            while last in pieces:
                moves[first, last] = cells = (*cells, last)
                last = last[0] + down, last[1] + across
    for ends, cells in sorted(moves.items()):
        names = [f"{chr(ord('A') + row)}{column + 1}" for row, column in sorted(set(ends))]
        yield "-".join(names), cells


@cache
def brom_wins(pieces, rule):
    if not pieces:
        return rule == "misere"
    return any(not brom_wins(pieces - set(cells), rule) for _, cells in brom_moves(pieces))


def brom_winning_moves(pieces, rule):
    return [move for move in brom_moves(pieces) if not brom_wins(pieces - set(move[1]), rule)]


def heap_options(code, size):
    """The take and the leave of each move from one heap, sorted."""
    for take, digit in enumerate(map(int, code.replace(".", ""))):
        rest = size - take
        if digit & 4:
            yield from ((take, (left, rest - left)) for left in range(1, rest // 2 + 1))
        if digit & 2 and rest > 0:
            yield take, (rest,)
        if digit & 1 and rest == 0:
            yield take, ()


@cache
def grundy(code, size):
    options = {heaps_grundy(code, leave) for _, leave in heap_options(code, size)}
    return next(value for value in count() if value not in options)


def heaps_grundy(code, heaps):
    return reduce(xor, (grundy(code, size) for size in heaps), 0)


def heap_moves(code, heaps):
    """Each move as (heap, take, leave), and whether it wins."""
    for heap, size in enumerate(heaps):
        for take, leave in heap_options(code, size):
            after = [*heaps[:heap], *leave, *heaps[heap + 1 :]]
            yield (heap, take, leave), heaps_grundy(code, after) == 0


@cache
def row_winning_moves(k, row):
    """The start and the pins of each winning move: the most pins first, then from the left."""
    return [
        (start, pins)
        for pins in range(k, 0, -1)
        for start in range(len(row))
        if row.startswith("1" * pins, start)
        and not row_winning_moves(k, row[:start] + "0" * pins + row[start + pins :])
    ]
