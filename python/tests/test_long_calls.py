import signal
import subprocess
import sys
import threading
from pathlib import Path

import numpy as np
import pytest

import nimtab

LONG_CALLS = {
    "brom": lambda **options: nimtab.brom("4x6", **options),
    "heap": lambda **options: nimtab.heap("0.6", 10_000, **options),
    "bowling": lambda **options: nimtab.bowling(3, 5000, **options),
    "generate_brom": lambda **options: nimtab.generate_brom("4x6", **options),
    "generate_heap": lambda **options: nimtab.generate_heap("0.6", 10_000, **options),
    "verify": lambda **options: nimtab.verify(checksums_only=True, **options),
}


@pytest.mark.parametrize("call", LONG_CALLS.values(), ids=LONG_CALLS)
def test_progress_comes_on_the_calling_thread(call):
    heard = []
    call(threads=2, progress=lambda progress: heard.append((threading.get_ident(), progress)))
    assert {thread for thread, _ in heard} == {threading.get_ident()}
    for _, progress in heard:
        assert progress.table.endswith(".ntb")
        assert 0 <= progress.done <= progress.total
        assert 0 <= progress.share <= 1


@pytest.mark.parametrize("call", LONG_CALLS.values(), ids=LONG_CALLS)
def test_an_exception_of_the_callback_stops_the_work(call):
    heard = []

    def fail(progress):
        heard.append(progress)
        raise ZeroDivisionError

    with pytest.raises(ZeroDivisionError):
        call(progress=fail)
    assert len(heard) == 1
    assert not list(Path().glob("tables/*.ntb"))


@pytest.mark.parametrize("function", ["heap", "generate_heap"])
def test_ctrl_c_stops_work_that_would_take_hours(function):
    # The timer's thread can send the signal only if the call has released the GIL.
    script = f"""
import nimtab, signal, threading
signal.signal(signal.SIGINT, signal.default_int_handler)
threading.Timer(0.3, signal.raise_signal, [signal.SIGINT]).start()
nimtab.{function}("0.77777777777777777777", 20_000_000)
"""
    run = subprocess.run([sys.executable, "-c", script], capture_output=True, text=True, timeout=60)
    assert (run.returncode, run.stderr.splitlines()[-1]) == (-signal.SIGINT, "KeyboardInterrupt")


def test_an_endless_list_of_moves_needs_a_limit():
    kayles = nimtab.heap("kayles")
    with pytest.raises(nimtab.ResourceError, match="limit"):
        kayles.winning_moves(10**18)
    assert len(kayles.winning_moves(10**18, limit=5)) == 5


@pytest.fixture
def _little_memory():
    """Leaves the process 500 MiB of address space."""
    resource = pytest.importorskip("resource")
    used = int(Path("/proc/self/statm").read_text().split()[0]) * resource.getpagesize()
    limits = resource.getrlimit(resource.RLIMIT_AS)
    resource.setrlimit(resource.RLIMIT_AS, (used + (500 << 20), limits[1]))
    yield
    resource.setrlimit(resource.RLIMIT_AS, limits)


@pytest.mark.skipif(sys.platform != "linux", reason="only Linux is asked for its free memory")
@pytest.mark.usefixtures("_little_memory")
def test_what_would_not_fit_in_memory_is_refused():
    kayles = nimtab.heap("kayles", 2_000_000_000)
    for call in [
        kayles.values,
        lambda: kayles.grundy(range(10**30)),
        lambda: nimtab.heap("0.6", 2_000_000_000),
    ]:
        with pytest.raises(nimtab.ResourceError, match="more memory than is free"):
            call()


@pytest.mark.skipif(sys.platform != "linux", reason="only Linux is asked for its free memory")
def test_an_array_that_only_seems_huge_is_refused():
    with pytest.raises(nimtab.ResourceError):
        nimtab.brom().are_winning(np.broadcast_to(0, 10**15))


def test_ctrl_c_stops_a_search_for_moves_that_would_take_long():
    script = """
import nimtab, signal, threading
game, heaps = nimtab.heap("0.6", 400_000), list(range(100_000, 400_000))
signal.signal(signal.SIGINT, signal.default_int_handler)
threading.Timer(0.5, signal.raise_signal, [signal.SIGINT]).start()
game.winning_moves(heaps, limit=10**6)
"""
    run = subprocess.run([sys.executable, "-c", script], capture_output=True, text=True, timeout=30)
    assert (run.returncode, run.stderr.splitlines()[-1]) == (-signal.SIGINT, "KeyboardInterrupt")


def test_a_limit_serves_a_row_that_has_too_many_moves_to_list():
    assert nimtab.bowling(2).winning_moves("10" * 1_000_000 + "1", limit=1) == [
        nimtab.RowMove(0, 1)
    ]


def test_a_large_batch_is_answered_in_a_thread_that_outlives_the_main_one():
    script = """
import threading, numpy, nimtab

def late():
    threading.main_thread().join()
    print((~nimtab.brom("4x5", threads=2).are_winning(numpy.arange(1 << 20))).sum())

threading.Thread(target=late).start()
"""
    ended = subprocess.run([sys.executable, "-c", script], capture_output=True, timeout=60)
    assert ended.stdout == b"115633\n", ended.stderr
