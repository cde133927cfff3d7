"""Refusing work that would not fit in memory.

Linux grants an allocation that it cannot back, and kills the process once that is used. So a large
one is compared with the free memory first.
"""

import re
from pathlib import Path

from ._errors import ResourceError

# Asking the system takes longer than filling an array that is much smaller than this.
_ALWAYS_FITS = 64 << 20


def fits(needed: int) -> bool:
    """Whether `needed` more bytes can be had, as far as the system tells."""
    return needed <= _ALWAYS_FITS or all(needed <= room for room in _rooms())


def expect_room(needed: int, purpose: str, remedy: str) -> None:
    """Raise unless `needed` more bytes can be had."""
    if not fits(needed):
        cause = f"{purpose} would take {needed >> 20:,} MiB, which is more memory than is free"
        raise ResourceError(f"{cause}\n{remedy}")


def _rooms() -> list[int]:
    """The free bytes of the machine, and those of the container under each kind of cgroup."""
    available = _number("/proc/meminfo", "MemAvailable:")
    rooms = [] if available is None else [available << 10]
    for folder, limit_file, used_label in [
        ("/sys/fs/cgroup", "memory.max", "anon"),
        ("/sys/fs/cgroup/memory", "memory.limit_in_bytes", "total_rss"),
    ]:
        if (limit := _number(f"{folder}/{limit_file}", "")) is not None:
            rooms.append(limit - (_number(f"{folder}/memory.stat", used_label) or 0))
    return rooms


def _number(file: str, label: str) -> int | None:
    """The number that follows `label` at the start of a line."""
    try:
        found = re.search(rf"^{label} *(\d+)", Path(file).read_text("ascii"), re.MULTILINE)
    except OSError:
        return None
    return int(found[1]) if found else None
