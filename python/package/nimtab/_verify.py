"""Checking tables: their checksums for damage, and a proof from the rules for logic."""

import os

from . import _native
from ._errors import BadTableError, Error, InputError, MissingTableError
from ._job import PathName, ProgressCallback, Size, named_folder, new_job, warn


def verify(
    *paths: PathName,
    tables: PathName | None = None,
    checksums_only: bool = False,
    memory: Size | None = None,
    threads: int | None = None,
    progress: ProgressCallback | None = None,
) -> list[str]:
    """Prove the tables in some files and folders, and return the name of each.

    With no path it checks the tables that `grid` and `heap` would find, given `tables`. In a
    folder that has a SHA256SUMS, every file that it lists must match too. `checksums_only` looks
    for damage alone, which is much quicker. A packed board is proved within `memory`, like "4GiB".
    The work uses `threads`, by default all cores, and calls `progress` with a `Progress`.

    It checks every table before it raises one `BadTableError` that names each failure.
    """
    if paths and tables is not None:
        raise InputError("the paths and tables each say what to check\npass only one of them")
    job = new_job(threads, progress, memory)
    locations = [_native.Location(path) for path in paths if not os.path.isdir(path)]
    catalogs = [_native.Catalog(path) for path in paths if os.path.isdir(path)]
    if not paths:
        catalogs.append(_native.Catalog(named_folder(tables)))

    failures: list[Error] = []
    for catalog in catalogs:
        found, strays = catalog.locations(), catalog.strays()
        if not found:
            raise _no_table(catalog, strays)
        for stray in strays:
            warn(f"{str(stray).splitlines()[0]} and was left out")
        locations += found
        for folder in catalog.folders():
            failures += _native.verify_sums(folder, job)
    for location in locations:
        try:
            location.verify(checksums_only, job)
        except BadTableError as failure:
            failures.append(failure)

    if failures:
        error = BadTableError("\n".join(map(str, failures)))
        error.path = failures[0].path
        raise error
    return [str(location) for location in locations]


def _no_table(catalog: _native.Catalog, strays: list[Error]) -> Error:
    folder = catalog.folders()[0]
    cause = f"; {strays[0]}" if strays else "\nname a folder that has .ntb files"
    error = MissingTableError(f"there is no table in {folder}{cause}")
    error.path = folder
    return error
