"""The package's exceptions. Their `__module__` makes tracebacks show their public names."""

from pathlib import Path


class Error(Exception):
    """Any failure of nimtab. It prints as the place and the cause, then any remedy."""

    __module__ = "nimtab"

    path: Path | None = None
    """The file or folder at fault, if there is one."""

    # The same text with flags in place of keywords, for `python -m nimtab.cluster`.
    _for_shell: str | None = None

    def __reduce__(self) -> tuple[type["Error"], tuple[object, ...], dict[str, object]]:
        # Without this, Dask's own pickling cannot rebuild a subclass that is also a MemoryError.
        return type(self), self.args, vars(self)


class InputError(Error, ValueError):
    """A position or an argument is malformed or past a limit."""

    __module__ = "nimtab"


class MissingTableError(Error, LookupError):
    """No table answers the question: there is none, or it is too short."""

    __module__ = "nimtab"


class BadTableError(Error):
    """A table is damaged, wrong, unreadable, misnamed or of a newer format."""

    __module__ = "nimtab"


class ResourceError(Error, MemoryError):
    """The work or its answer needs more memory or disk than there is."""

    __module__ = "nimtab"


class FileError(Error, OSError):
    """A folder or a file cannot be read or written."""

    __module__ = "nimtab"


class TableWarning(UserWarning):
    """A file in a folder of tables was passed over or renamed, and the work went on."""

    __module__ = "nimtab"


def no_grundy_values() -> InputError:
    """The error for asking about a Grundy value under the misère rule."""
    return InputError(
        "under the misère rule a position has no Grundy value\n"
        "ask is_winning, or open the game with rule='normal'"
    )
