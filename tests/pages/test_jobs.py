"""The server's job runner: sharing, lanes, abandonment and a bounded cache."""

import os
import sys
import threading

import numpy as np
import pytest

from pages.ui.jobs import HEAVY_AT_ONCE, Jobs

LONG = 30


def until(release, started=None):
    def compute(progress):
        if started:
            started.set()
        while not release.wait(0.005):
            progress(0.5)
        return "finished"

    return compute


def finished(job):
    assert job.done.wait(LONG)
    return job


def test_users_who_ask_for_the_same_thing_share_one_job_until_the_last_leaves():
    jobs, release, started = Jobs(abandoned_after=LONG), threading.Event(), threading.Event()
    job = jobs.start("key", "first", until(release, started), heavy=False)
    assert jobs.start("key", "second", None, heavy=False) is job
    assert started.wait(LONG)
    jobs.leave("key", "first")
    assert not job.done.wait(0.1)
    jobs.leave("key", "second")
    assert finished(job).abandoned and jobs.find("key", "first") is None
    release.set()
    assert finished(jobs.start("key", "first", until(release), heavy=False)).result == "finished"


def test_work_stops_when_its_user_is_no_longer_heard_from():
    assert finished(
        Jobs(abandoned_after=0.05).start("key", "gone", until(threading.Event()), heavy=True)
    ).abandoned


def test_heavy_jobs_queue_and_light_ones_do_not():
    jobs, release = Jobs(abandoned_after=LONG), threading.Event()
    for key in range(HEAVY_AT_ONCE):
        started = threading.Event()
        jobs.start(key, "user", until(release, started), heavy=True)
        assert started.wait(LONG)
    queued = jobs.start("queued", "user", lambda _: "late", heavy=True)
    assert finished(jobs.start("light", "user", lambda _: "soon", heavy=False)).result == "soon"
    assert queued.share is None and not queued.done.is_set()
    release.set()
    assert finished(queued).result == "late"


@pytest.mark.skipif(sys.platform != "linux", reason="only Linux gives threads their own priority")
def test_only_the_heavy_job_runs_at_low_priority():
    before, jobs = os.nice(0), Jobs()
    assert finished(jobs.start("heavy", "user", lambda _: os.nice(0), heavy=True)).result == min(
        before + 10, 19
    )
    assert (
        finished(jobs.start("light", "user", lambda _: os.nice(0), heavy=False)).result
        == before
        == os.nice(0)
    )


def test_the_cache_drops_what_was_used_longest_ago():
    jobs = Jobs(cache_bytes=2_500_000)
    for key in "abc":
        finished(jobs.start(key, "user", lambda _: {"numbers": np.zeros(125_000)}, heavy=False))
        jobs.find("a", "user")
    assert [key for key in "abc" if jobs.find(key, "user")] == ["a", "c"]
