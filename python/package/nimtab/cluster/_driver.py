"""Hands a board's plan to Dask."""

import os
import uuid
from pathlib import Path
from typing import Any

from .. import _native
from .._brom import Shape, read_game, read_shape
from .._job import PathName, Progress, ProgressCallback, Size, named_folder, new_job, read_size
from . import _tasks

try:
    from distributed import Client, Future, as_completed
except ImportError as error:
    raise ImportError(
        "nimtab.cluster needs Dask\ninstall nimtab with its cluster extra, as nimtab[cluster]"
    ) from error

# A shared folder may show a new file late, or fail for a moment.
_RETRIES = 2


def generate_brom(
    client: Client,
    shape: Shape,
    rule: str = "misere",
    tables: PathName | None = None,
    memory: Size | None = None,
    *,
    threads: int | None = 1,
    check_resources: bool = True,
    progress: ProgressCallback | None = None,
) -> Path:
    """Solve a packed board's parts on the workers of `client`, join them, and return the table.

    The folder is `tables`, else NIMTAB_TABLES, else ./tables. The workers must all share it, and
    the client need not. A sound table that is there is kept, and a call goes on from the parts that
    any earlier run finished.

    `memory`, like "4GiB", bounds each task, and a worker runs as many tasks at once as it has
    threads. By default the parts are cut to half of what a worker has for each thread. Each
    task uses `threads`, or with None, all its machine's cores. Without `check_resources`, the work
    goes on although the memory or the disk seems short. `progress` is called with a `Progress` for
    each finished part.
    """
    # Checks the arguments here, where a mistake is easiest to trace.
    new_job(threads, progress, memory)
    sides = read_shape(shape)
    board, rule = "x".join(map(str, sides.sides)), read_game(sides, rule).rule
    folder = os.path.abspath(named_folder(tables) or _native.DEFAULT_FOLDER)
    # Dask would take a task of an earlier call for done, although its file may be gone.
    call = uuid.uuid4().hex

    def submit(task: Any, name: str, bound: int | None, *more: object, priority: int = 0) -> Any:
        request = _tasks.Request(board, rule, folder, bound, threads, check_resources)
        key = (f"nimtab-{task.__name__}", name, call)
        return client.submit(task, request, *more, key=key, retries=_RETRIES, priority=priority)

    bound = read_size(memory)
    plan = submit(_tasks.plan, board, bound or _default_bound(client)).result()
    solving: dict[str, Future[None]] = {}
    try:
        for place, (part, needs, done) in enumerate(plan):
            if not done:
                after = [solving[need] for need in needs if need in solving]
                solving[part] = submit(_tasks.solve, part, bound, part, after, priority=-place)
        table, before = f"brom-{board}-{rule}-packed.ntb", len(plan) - len(solving)
        for count, future in enumerate(as_completed(solving.values()), before + 1):
            future.result()
            if progress is not None:
                progress(Progress(table, count, len(plan), "parts", count / len(plan)))
    finally:
        client.cancel(list(solving.values()))
    return Path(submit(_tasks.join, board, bound).result())


def _default_bound(client: Client) -> int | None:
    """Half of the least memory that a worker has for each thread. Dask stops one that nears all."""
    workers = client.scheduler_info()["workers"].values()
    shares = [each["memory_limit"] // each["nthreads"] for each in workers if each["memory_limit"]]
    return min(shares) // 2 if shares else None
