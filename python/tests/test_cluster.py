"""A real scheduler and real worker processes, on the loopback address only."""

import json
import os
import subprocess
import sys
import threading
import time
from pathlib import Path

import pytest
from distributed import Client, LocalCluster

import nimtab
import nimtab.cluster
from nimtab._grid import read_game
from nimtab.cluster import _driver, _tasks

DASK = [sys.executable, "-m", "dask"]
LOOPBACK = ["--host", "127.0.0.1", "--no-dashboard", "--dashboard-address", "127.0.0.1:0"]


@pytest.fixture
def cluster(tmp_path):
    """The scheduler's file, a client, and three workers."""
    file = ["--scheduler-file", str(tmp_path / "scheduler.json")]
    worker = [*DASK, "worker", *LOOPBACK, *file, "--nthreads", "1", "--no-nanny"]
    commands = [[*DASK, "scheduler", *LOOPBACK, *file, "--port", "0"], worker, worker, worker]
    processes = [subprocess.Popen(command, stderr=subprocess.DEVNULL) for command in commands]
    try:
        deadline = time.monotonic() + 60
        while not os.path.exists(file[1]):
            assert time.monotonic() < deadline, "the scheduler did not start"
            time.sleep(0.1)
        with Client(scheduler_file=file[1]) as client:
            client.wait_for_workers(3, timeout=60)
            yield file[1], client, processes
    finally:
        for process in processes:
            process.kill()
            process.wait()


def in_memory(shape, rule):
    return nimtab.generate_brom(shape, rule, "alone", packed=True).read_bytes()


def test_the_bytes_are_the_same_although_a_worker_is_killed_midway(cluster):
    _, client, (_, *workers) = cluster
    seen = []

    def kill_one(progress):
        seen.append(progress.done)
        if progress.done == progress.total // 2:
            workers[0].kill()

    table = nimtab.cluster.generate_brom(
        client, "5x6", rule="normal", tables="shared", memory="16MiB", progress=kill_one
    )
    assert workers[0].wait(10) != 0
    assert seen == list(range(1, 77))
    assert table.read_bytes() == in_memory("5x6", "normal")
    assert os.listdir("shared") == [table.name]


def test_a_call_goes_on_from_another_and_errors_reach_the_caller(cluster):
    file, client, _ = cluster

    def stop(progress):
        if progress.done == 20:
            raise KeyboardInterrupt

    with pytest.raises(nimtab.ResourceError, match="may use only"):
        nimtab.cluster.generate_brom(client, "5x5", tables="shared", memory="1MiB")
    with pytest.raises(KeyboardInterrupt):
        nimtab.cluster.generate_brom(client, (5, 5), tables="shared", progress=stop)

    address = json.loads(Path(file).read_text())["address"]
    command = [sys.executable, "-m", "nimtab.cluster", "--scheduler", address, "--board", "5x5"]
    run = subprocess.run([*command, "--tables", "shared"], capture_output=True, text=True)
    assert run.returncode == 0, run.stderr
    assert "\n20 of 55 parts" not in "\n" + run.stderr
    assert Path(run.stdout.strip()).read_bytes() == in_memory("5x5", "misere")

    seen = []
    table = nimtab.cluster.generate_brom(client, "5x5", tables="shared", progress=seen.append)
    assert (seen, os.listdir("shared")) == ([], [table.name])
    run = subprocess.run([*command, "--memory", "lots"], capture_output=True, text=True)
    assert (run.returncode, "like 512MiB" in run.stderr) == (2, True)


def test_one_machine_keeps_to_a_bound_too():
    table = nimtab.generate_brom("5x6", tables="bounded", packed=True, memory="16MiB")
    assert table.read_bytes() == in_memory("5x6", "misere")
    assert len(nimtab.verify(table, memory=16 << 20)) == 1
    with pytest.raises(nimtab.ResourceError, match="raise memory= to"):
        nimtab.verify(table, memory="1M")
    with pytest.raises(nimtab.InputError, match="packed=True"):
        nimtab.generate_brom("5x5", memory="1G")
    with pytest.raises(TypeError):
        nimtab.verify(table, memory=1.5)


@pytest.mark.parametrize(
    ("flags", "phrase"),
    [
        (["--scheduler", "127.0.0.1:port"], "cannot reach a scheduler"),
        (["--workers", "1", "--memory", "4096"], "raise --memory to"),
    ],
)
def test_the_command_words_its_errors_for_a_shell(flags, phrase):
    command = [sys.executable, "-m", "nimtab.cluster", "-q", "--board", "5x5", *flags]
    run = subprocess.run(command, capture_output=True, text=True)
    assert (run.returncode, phrase in run.stderr) == (1, True), run.stderr
    assert "Traceback" not in run.stderr


def test_a_lost_scheduler_is_an_error_that_says_the_parts_are_kept(cluster):
    _, client, (scheduler, *_) = cluster
    with pytest.raises(nimtab.Error, match="parts are kept"):
        nimtab.cluster.generate_brom(
            client, "5x6", tables="shared", memory="16MiB", progress=lambda _: scheduler.kill()
        )
    assert "p8-0.part" in os.listdir("shared/brom-5x6-misere-packed.parts")


@pytest.fixture
def no_workers():
    """A client whose workers, once there are any, are threads of this process."""
    local = {
        "processes": False,
        "dashboard_address": "127.0.0.1:0",
        "host": "127.0.0.1",
        "protocol": "tcp",
    }
    with (
        LocalCluster(n_workers=0, threads_per_worker=1, memory_limit="64GiB", **local) as cluster,
        Client(cluster) as client,
    ):
        yield client


def test_dask_holds_few_tasks_at_once_and_none_before_its_needs(no_workers, monkeypatch):
    no_workers.cluster.scale(2)
    monkeypatch.setattr(_driver, "_MOST_FLYING", 3)
    held = []
    table = nimtab.cluster.generate_brom(
        no_workers,
        "5x5",
        tables="shared",
        progress=lambda _: held.append(sum(no_workers.refcount[key] for key in no_workers.futures)),
    )
    assert len(held) == 55
    assert max(held) <= 2 * 3
    assert table.read_bytes() == in_memory("5x5", "misere")


def test_the_plan_is_cut_for_a_worker_that_comes_late(no_workers, monkeypatch):
    bounds, default_bound = [], _driver._default_bound
    monkeypatch.setattr(_driver, "_default_bound", lambda *it: bounds.append(default_bound(*it)))
    threading.Timer(0.5, no_workers.cluster.scale, [1]).start()
    nimtab.cluster.generate_brom(no_workers, "3x6", tables="shared")
    (worker,) = no_workers.cluster.workers.values()
    assert bounds == [worker.memory_manager.memory_limit // 2]


def test_a_task_waits_for_a_part_that_shows_late(monkeypatch):
    game = read_game("tactix", "3x6", "misere", "outcome")
    request, pauses = _tasks.Request(game, "shared", None, 1, True), []

    def pause(seconds):
        pauses.append(seconds)
        if sum(pauses) > 20:
            _tasks.solve("p2-0", request)

    monkeypatch.setattr(_tasks.time, "sleep", pause)
    _tasks.solve("p2-1", request)
    assert pauses == [1, 2, 4, 8, 16]
    assert "p2-1.part" in os.listdir("shared/brom-3x6-misere-packed.parts")
