"""Times two single-threaded Dask workers against one, on a board that takes one over a minute.

Install a release build first, as `pip install './python[cluster]'` makes. It exits with 1 on a
missed target.
"""

import hashlib
import os
import statistics
import sys
import tempfile
import time

from distributed import Client, LocalCluster

import nimtab.cluster

BOARD = "2x19"
MEMORY = "1GiB"
TARGET = 1.6
# The two clusters take turns this many times, and the median time of each counts.
ROUNDS = 3


def run(workers: int) -> tuple[float, str]:
    """The seconds from the plan to the joined table, and the table's SHA-256."""
    in_memory = "/dev/shm" if os.path.isdir("/dev/shm") else None
    with (
        tempfile.TemporaryDirectory(dir=in_memory) as folder,
        LocalCluster(
            n_workers=workers,
            threads_per_worker=1,
            host="127.0.0.1",
            dashboard_address="127.0.0.1:0",
        ) as cluster,
        Client(cluster) as client,
    ):
        started = time.perf_counter()
        table = nimtab.cluster.generate_brom(client, BOARD, tables=folder, memory=MEMORY)
        return time.perf_counter() - started, hashlib.sha256(table.read_bytes()).hexdigest()


def main() -> int:
    rounds = [(run(1), run(2)) for _ in range(ROUNDS)]
    one, two = (statistics.median(each[side][0] for each in rounds) for side in (0, 1))
    is_same = len({digest for each in rounds for _, digest in each}) == 1
    is_met = one / two >= TARGET
    print(f"{BOARD}: one worker {one:.1f} s, two {two:.1f} s, {one / two:.2f}× as fast", end=" ")
    print(f"(at least {TARGET}: {'met' if is_met else 'MISSED'})")
    print("the bytes are the same" if is_same else "the bytes DIFFER")
    return 0 if is_met and is_same else 1


if __name__ == "__main__":
    sys.exit(main())
