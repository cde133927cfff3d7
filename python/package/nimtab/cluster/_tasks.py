"""What the workers run. Dask may run any of it twice, even at once, and that is harmless."""

from dataclasses import dataclass
from pathlib import Path

from .. import _native
from .._job import new_job


@dataclass(frozen=True)
class Request:
    """One table to make, in values that can be sent to a worker."""

    shape: str
    rule: str
    folder: str
    memory: int | None
    threads: int | None
    check_resources: bool

    def generator(self) -> _native.Generator:
        return _native.Generator(self.folder, False, self.check_resources)

    def game(self) -> _native.GridGame:
        return _native.GridGame(_native.Shape(self.shape), self.rule)

    def job(self) -> _native.Job:
        return new_job(self.threads, None, self.memory)


def plan(request: Request) -> list[tuple[str, list[str], bool]]:
    """Each part's ID, those of the parts that it needs, and whether it is finished."""
    return request.generator().plan(request.game(), request.job())


def solve(request: Request, part: str, _after: list[None]) -> None:
    """Solve one part. The last argument only makes Dask finish those that it needs first."""
    request.generator().part(request.game(), part, request.job())


def join(request: Request) -> Path:
    """Join the parts into the table."""
    return request.generator().grid(request.game(), True, request.job())
