"""Hands a board's plan to Dask."""

import os
import uuid
from collections.abc import Callable
from concurrent.futures import CancelledError
from dataclasses import replace
from pathlib import Path
from typing import Any

from .. import _native
from .._errors import Error
from .._grid import Shape, read_game
from .._job import PathName, Progress, ProgressCallback, Size, named_folder, new_job, read_size
from . import _tasks
from ._plan import Plan

try:
    from distributed import Client, Future, as_completed
    from distributed.comm.core import CommClosedError
except ImportError as error:
    raise ImportError(
        "nimtab.cluster needs Dask\ninstall nimtab with its cluster extra, as nimtab[cluster]"
    ) from error

KEPT = "any finished parts are kept: ask for the same table to go on"
# A task that has failed on one worker may succeed on another.
_RETRIES = 2
# The most tasks that Dask has at once: more than a cluster has threads, and little to a scheduler.
_MOST_FLYING = 2048


def generate_brom(
    client: Client,
    shape: Shape,
    rule: str = "misere",
    tables: PathName | None = None,
    memory: Size | None = None,
    **options: Any,
) -> Path:
    """As `generate_grid`, for TacTix."""
    return generate_grid(client, "tactix", shape, rule, tables, memory, **options)


def generate_grid(
    client: Client,
    game: str,
    shape: Shape,
    rule: str | None = None,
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
    each finished part. With no `memory`, the call first waits for a worker.
    """
    # Checks the arguments here, where a mistake is easiest to trace.
    new_job(threads, progress, memory)
    rules = read_game(game, shape, rule, "outcome")
    table = rules.packed_name
    folder = os.path.abspath(named_folder(tables) or _native.DEFAULT_FOLDER)
    bound = read_size(memory)
    request = _tasks.Request(rules, folder, bound, threads, check_resources)
    # Dask would take a task of an earlier call for done, although its file may be gone.
    call = uuid.uuid4().hex

    def run(task: Any, *arguments: object) -> Any:
        key = (f"nimtab-{task.__name__}", table, call)
        return client.submit(task, *arguments, key=key, retries=_RETRIES).result()

    def report(done: int, total: int) -> None:
        if progress is not None:
            progress(Progress(table, done, total, "parts", done / total))

    try:
        # The first task makes an adaptive cluster start a worker, and ends once one is there.
        bound = bound or _default_bound(client, run(_tasks.memory_share))
        _solve_parts(
            client, run(_tasks.plan, replace(request, memory=bound)), request, call, report
        )
        return Path(run(_tasks.join, request))
    except Exception as error:
        if isinstance(error, Error) or not _is_cut_off(client, error):
            raise
        raise Error(f"the scheduler was lost, or cancelled the work\n{KEPT}") from error


def _solve_parts(
    client: Client,
    plan: Plan,
    request: _tasks.Request,
    call: str,
    report: Callable[[int, int], None],
) -> None:
    """Submit each part once those that it needs are finished. Dask knows nothing of the needs."""
    flying: dict[Future[None], int] = {}
    landings = as_completed()
    try:
        while True:
            if parts := plan.take(_MOST_FLYING - len(flying)):
                ids = [plan.ids[part] for part in parts]
                keys = [("nimtab-solve", name, call) for name in ids]
                futures = client.map(_tasks.solve, ids, request=request, key=keys, retries=_RETRIES)
                flying.update(zip(futures, parts, strict=True))
                landings.update(futures)
            if not flying:
                return
            for future in landings.next_batch():
                if future.status not in ("finished", "lost"):
                    future.result()
                plan.finish(flying.pop(future))
                future.release()
                report(plan.finished, len(plan.ids))
    finally:
        # Dask drops a task that nobody holds. Unlike cancelling, this waits for no scheduler.
        for future in flying:
            future.release()


def _default_bound(client: Client, first: int | None) -> int | None:
    """Half of the least memory that a worker has for each thread. Dask stops one that nears all."""
    answers: Any = client.run(_tasks.memory_share, on_error="ignore")
    shares = [share for share in [first, *answers.values()] if share]
    return min(shares) // 2 if shares else None


def _is_cut_off(client: Client, error: Exception) -> bool:
    return isinstance(error, CancelledError | CommClosedError) or client.status != "running"
