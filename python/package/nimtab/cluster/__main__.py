"""`python -m nimtab.cluster`: solves a packed board on a Dask cluster, from a shell."""

import argparse
import logging
import signal
import sys
import time
from contextlib import ExitStack
from datetime import timedelta

from distributed import Client, KilledWorker, LocalCluster

from .._errors import BadTableError, Error, MissingTableError
from .._grid import read_game
from .._job import Progress, ProgressCallback, new_job
from ._driver import KEPT, generate_grid

# A line of progress comes for each hundredth of the parts, or after this many seconds.
_LONGEST_SILENCE = 10


def _arguments() -> argparse.Namespace:
    parser = argparse.ArgumentParser(
        prog="python -m nimtab.cluster",
        description="Solve a packed board on a Dask cluster, and print the table's path.",
    )
    where = parser.add_mutually_exclusive_group()
    where.add_argument("--scheduler", metavar="ADDRESS", help="like tcp://127.0.0.1:8786")
    where.add_argument("--scheduler-file", metavar="FILE", help="as `dask scheduler` writes it")
    where.add_argument(
        "--workers",
        metavar="N",
        type=int,
        help="with no scheduler, start this many on this machine (default: one for each core)",
    )
    parser.add_argument("--board", metavar="RxC", required=True, help="like 6x7")
    parser.add_argument("--game", default="tactix", help="tactix (the default), cram, or the like")
    parser.add_argument("--rule", help="misere (the default for tactix) or normal")
    parser.add_argument("--packed", action="store_true", help="the table is packed in any case")
    parser.add_argument("--tables", metavar="DIR", help="a folder that all the workers share")
    parser.add_argument("--memory", metavar="SIZE", help="the most for each task, like 4GiB")
    parser.add_argument("--threads", metavar="N", type=int, default=1, help="for each task")
    parser.add_argument(
        "--no-resource-check", action="store_true", help="go on although memory or disk seems short"
    )
    parser.add_argument("-q", "--quiet", action="store_true", help="show no progress")
    arguments = parser.parse_args()
    try:
        read_game(arguments.game, arguments.board, arguments.rule, "outcome")
        new_job(arguments.threads, None, arguments.memory)
    except Error as error:
        parser.error(str(error).replace("\n", "; "))
    if arguments.workers is not None and arguments.workers < 1:
        parser.error("--workers must be at least 1")
    return arguments


def _connect(arguments: argparse.Namespace, stack: ExitStack) -> Client:
    def note(text: str) -> None:
        if not arguments.quiet:
            print(text, file=sys.stderr)

    if scheduler := arguments.scheduler or arguments.scheduler_file:
        note(f"waiting for the scheduler at {scheduler}")
        try:
            client = Client(arguments.scheduler, scheduler_file=arguments.scheduler_file)
        except (OSError, ValueError) as error:
            remedy = "start one with `dask scheduler`, and give its address like tcp://HOST:8786"
            raise Error(f"cannot reach a scheduler at {scheduler}: {error}\n{remedy}") from error
    else:
        client = Client(stack.enter_context(_local_cluster(arguments.workers)))
    stack.enter_context(client)
    if not client.scheduler_info()["workers"]:
        note("waiting for a worker")
        client.wait_for_workers(1)
    return client


def _local_cluster(workers: int | None) -> LocalCluster:
    # Ctrl-C at a terminal reaches the workers too. They inherit this, and leave it to the driver.
    handler = signal.signal(signal.SIGINT, signal.SIG_IGN)
    try:
        return LocalCluster(
            n_workers=workers,
            threads_per_worker=1,
            host="127.0.0.1",
            dashboard_address="127.0.0.1:0",
            silence_logs=logging.CRITICAL,
        )
    finally:
        signal.signal(signal.SIGINT, handler)


def _reporter() -> ProgressCallback:
    """Prints the parts that are done, with the time left at the pace so far."""
    started, solved, due = time.monotonic(), 0, 0.0

    def report(progress: Progress) -> None:
        nonlocal solved, due
        solved += 1
        done, total, now = progress.done, progress.total, time.monotonic()
        if 100 * done // total > 100 * (done - 1) // total or now >= due:
            left = timedelta(seconds=round((now - started) / solved * (total - done)))
            print(f"{done:,} of {total:,} parts, {left} left", file=sys.stderr)
            due = now + _LONGEST_SILENCE
        if done == total:
            print("joining the parts", file=sys.stderr)

    return report


def main() -> int:
    """Run the command, and give an exit code that means what the program's does."""
    arguments = _arguments()
    try:
        with ExitStack() as stack:
            table = generate_grid(
                _connect(arguments, stack),
                arguments.game,
                arguments.board,
                arguments.rule,
                arguments.tables,
                arguments.memory,
                threads=arguments.threads,
                check_resources=not arguments.no_resource_check,
                progress=None if arguments.quiet else _reporter(),
            )
    except (Error, OSError, KilledWorker) as error:
        text = (isinstance(error, Error) and error._for_shell) or str(error)
        if isinstance(error, KilledWorker):
            text += f"\n{KEPT}"
        print("error:", text.replace("\n", "\n       "), file=sys.stderr)
        return 3 if isinstance(error, MissingTableError | BadTableError) else 1
    except KeyboardInterrupt:
        print(f"interrupted\n{KEPT}", file=sys.stderr)
        return 130
    print(table)
    return 0


if __name__ == "__main__":
    sys.exit(main())
