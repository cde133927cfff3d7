"""Solves take-away games once, and answers from lookup tables.

`brom` opens a board of TacTix and `grid` one of any game; `heap` and `bowling` open games of heaps.
`graph` plays on a graph, and `game` solves any game whose moves your own function lists:

>>> import nimtab
>>> nimtab.brom("5x5").winning_moves("111/000")
[BromMove('A1-A2'), BromMove('A2-A3')]
>>> nimtab.heap("dawsons-kayles").period
Period(start=53, length=34)

"Winning" always speaks of the player about to move.
"""

from ._bowling import BowlingGame, RowMove, bowling
from ._errors import (
    BadTableError,
    Error,
    FileError,
    InputError,
    MissingTableError,
    ResourceError,
    TableWarning,
)
from ._function import FunctionGame, FunctionMove
from ._game import Game, game
from ._generate import generate_brom, generate_grid, generate_heap
from ._graph import GraphGame, graph
from ._grid import GridMove, GridTable, brom, grid
from ._heap import HeapGame, HeapMove, Period, heap
from ._job import Progress
from ._native import VERSION as _VERSION
from ._native import BromMove
from ._verify import verify

__version__ = _VERSION

__all__ = [
    "BadTableError",
    "BowlingGame",
    "BromMove",
    "Error",
    "FileError",
    "FunctionGame",
    "FunctionMove",
    "Game",
    "GraphGame",
    "GridMove",
    "GridTable",
    "HeapGame",
    "HeapMove",
    "InputError",
    "MissingTableError",
    "Period",
    "Progress",
    "ResourceError",
    "RowMove",
    "TableWarning",
    "bowling",
    "brom",
    "game",
    "generate_brom",
    "generate_grid",
    "generate_heap",
    "graph",
    "grid",
    "heap",
    "verify",
]
