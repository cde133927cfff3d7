"""Making tables in a folder."""

import math
from pathlib import Path
from typing import Any, cast

from . import _native
from ._arguments import whole_number
from ._errors import FileError, InputError
from ._function import UpTo, read_bounds, read_function
from ._grid import Shape, read_game
from ._heap import read_code
from ._job import PathName, ProgressCallback, Size, named_folder, new_job


def generate_grid(
    game: str,
    shape: Shape | None = None,
    rule: str | None = None,
    measure: str = "outcome",
    tables: PathName | None = None,
    *,
    packed: bool = False,
    memory: Size | None = None,
    install: bool = False,
    force: bool = False,
    check_resources: bool = True,
    threads: int | None = None,
    progress: ProgressCallback | None = None,
) -> Path:
    """Solve a game as `grid` names it, and return its table's file. That appears whole or never.

    The folder is `tables`, else NIMTAB_TABLES, else ./tables; with `install` it is the user's data
    folder. A `packed` table is far smaller and quicker to make, and slower to look up; past 36
    cells a table always is. It is solved within `memory`, like "4GiB", besides the interpreter's
    own: if need be in parts, from which an interrupted call goes on.

    A sound table that is there is kept, unless `force` is set. Without `check_resources`, the work
    goes on although the memory or the disk seems short. It uses `threads`, by default all cores,
    and calls `progress` with a `Progress`.
    """
    rules, job = read_game(game, shape, rule, measure), new_job(threads, progress, memory)
    if memory is not None and not packed and math.prod(rules.sides) <= _native.MOST_RAW_CELLS:
        raise InputError("memory binds only a packed table\npass packed=True, or leave it out")
    generator = _native.Generator(_folder(tables, install), force, check_resources)
    return generator.grid(rules, packed, job)


def generate_brom(
    shape: Shape = "5x5",
    rule: str = "misere",
    tables: PathName | None = None,
    *,
    measure: str = "outcome",
    **options: Any,
) -> Path:
    """As `generate_grid`, for TacTix."""
    return generate_grid("tactix", shape, rule, measure, tables, **options)


def generate_heap(
    game: str,
    up_to: UpTo | None = None,
    rule: str = "normal",
    tables: PathName | None = None,
    *,
    effort: int = 1,
    install: bool = False,
    force: bool = False,
    check_resources: bool = True,
    threads: int | None = None,
    progress: ProgressCallback | None = None,
) -> Path:
    """Compute a game's values for the heaps 0 to `up_to`, write its table, and return the file.

    It goes on from the longest table in the folder, or from where an interrupted call stopped. A
    code of sevens alone, like "0.777", makes a table of bowling. The other arguments are those of
    `generate_grid`. By default `up_to` is 10,000. A function may have one bound for each parameter,
    and by default gets about as many heaps.

    Under the rule "misere" it makes the game's quotient, which may be infinite. Once a heap takes
    more than `effort` allows, it raises `ResourceError`, whose `path` is the table of those before.
    """
    generator = _native.Generator(_folder(tables, install), force, check_resources)
    job = new_job(threads, progress, None, effort)
    if function := read_function(game, rule):
        return generator.function(function, read_bounds(up_to), job)
    last = _native.STANDARD_UP_TO if up_to is None else cast(int, up_to)
    last = whole_number(last, "up_to", 1, _native.MAX_UP_TO)
    return generator.heap(read_code(game), rule, last, job)


def _folder(tables: PathName | None, install: bool) -> PathName:
    if not install:
        return named_folder(tables) or _native.DEFAULT_FOLDER
    if tables is not None:
        raise InputError("install and tables each name a folder\npass only one of them")
    if (folder := _native.user_folder()) is None:
        raise FileError("you have no data folder\nset HOME or XDG_DATA_HOME")
    return folder
