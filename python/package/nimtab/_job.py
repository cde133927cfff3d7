"""The options that all long calls share: the folder, the threads, the memory and the progress."""

import os
import warnings
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass
from threading import Thread
from typing import Any, TypeAlias

from . import _native
from ._arguments import whole_number
from ._errors import InputError, TableWarning

PathName: TypeAlias = str | os.PathLike[str]
Size: TypeAlias = str | int


@dataclass(frozen=True, slots=True)
class Progress:
    """How far the work on one table has come.

    A search cannot tell how much is left. It has no table, counts "steps", and has a total of 0.
    """

    table: str
    """The table's file name, even if it is not written."""
    done: int
    """How many units are done."""
    total: int
    """How many there are. A proved period ends a sequence before that."""
    unit: str
    """What is counted: "positions", "pins", "heaps", "bytes", "parts" or "steps"."""
    share: float
    """The estimated share of the work that is done, from 0 to 1."""


ProgressCallback: TypeAlias = Callable[[Progress], object]


def named_folder(tables: PathName | None) -> str | None:
    """The folder that is the only source of tables, if one is named."""
    if tables is not None and not os.fspath(tables):
        raise InputError("tables is empty\nname a folder, or pass None to look in the usual ones")
    return _native.named_folder(tables)


def read_size(memory: Size | None) -> int | None:
    """The bytes of a size like "4GiB". An int counts bytes."""
    if isinstance(memory, str):
        return _native.parse_size(memory)
    return None if memory is None else whole_number(memory, "memory", 1, 2**64 - 1)


def new_job(
    threads: int | None,
    progress: ProgressCallback | None,
    memory: Size | None = None,
    effort: int = 1,
    solve: bool = False,
) -> _native.Job:
    """Check the options of a long call."""
    if threads is not None:
        threads = whole_number(threads, "threads", 1, _native.MOST_THREADS)
    effort = whole_number(effort, "effort", 1, 2**32 - 1)
    if progress is not None and not callable(progress):
        raise TypeError(f"progress must be callable, not {type(progress).__name__}")
    hear = None if progress is None else lambda *facts: progress(Progress(*facts))
    return _native.Job(threads, read_size(memory), hear, warn, effort, bool(solve))


def travelling(job: _native.Job) -> dict[str, Any]:
    """The arguments of `new_job` that a pickled game keeps."""
    return {
        "threads": job.given_threads,
        "progress": None,
        "memory": job.memory,
        "solve": job.solve,
    }


def share(work: Callable[[int], object], items: range, threads: int) -> None:
    """Call `work` for each item, on this thread and on helpers. Raise the earliest item's error.

    A `ThreadPoolExecutor` would not do, since it takes no work once the main thread has ended.
    """
    left, errors, helpers = list(reversed(items)), {}, []

    def serve() -> None:
        # Another thread may take the last item at any moment.
        with suppress(IndexError):
            while True:
                item = left.pop()
                try:
                    work(item)
                except Exception as error:
                    errors[item] = error
                    left.clear()

    try:
        # Where no more threads can be started, this one does all that is left.
        with suppress(RuntimeError):
            for _ in range(min(threads, len(items)) - 1):
                helper = Thread(target=serve)
                helper.start()
                helpers.append(helper)
        serve()
    finally:
        left.clear()
        for helper in helpers:
            helper.join()
    if errors:
        raise errors[min(errors)]


def warn(text: str) -> None:
    """Warn in the name of whoever called the public function."""
    warnings.warn(text, TableWarning, stacklevel=3)
