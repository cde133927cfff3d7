"""What the workers run. Dask may run any of it twice, even at once, and that is harmless."""

import time
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from typing import Any, TypeVar

from .. import _native
from .._errors import FileError, MissingTableError
from .._job import new_job
from ._plan import Plan

_Result = TypeVar("_Result")

# A shared folder may show a new file late, or fail for a moment. These are the seconds between two
# tries. With Dask's own retries they outlast the minute for which NFS may remember a folder.
_PAUSES = (1, 2, 4, 8, 16)


@dataclass(frozen=True)
class Request:
    """One table to make, in values that can be sent to a worker."""

    game: _native.GridGame
    folder: str
    memory: int | None
    threads: int | None
    check_resources: bool

    def generator(self) -> _native.Generator:
        return _native.Generator(self.folder, False, self.check_resources)

    def job(self) -> _native.Job:
        return new_job(self.threads, None, self.memory)


def memory_share(dask_worker: Any = None) -> int | None:
    """The bytes that a worker has for each of its threads, if it has a limit."""
    from distributed import get_worker

    worker = dask_worker or get_worker()
    limit: int | None = worker.memory_manager.memory_limit
    return limit // worker.state.nthreads if limit else None


def plan(request: Request) -> Plan:
    """Write the plan unless there is one, and give it."""
    return Plan(*request.generator().plan(request.game, request.job()))


def solve(part: str, request: Request) -> None:
    """Solve one part."""
    _patiently(lambda: request.generator().part(request.game, part, request.job()))


def join(request: Request) -> Path:
    """Join the parts into the table."""
    return _patiently(lambda: request.generator().grid(request.game, True, request.job()))


def _patiently(work: Callable[[], _Result]) -> _Result:
    for pause in _PAUSES:
        try:
            return work()
        except (FileError, MissingTableError):
            time.sleep(pause)
    return work()
