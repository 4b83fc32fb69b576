"""Long work on a page: it shows its progress, can be stopped, and stops when nobody is waiting for it."""

import copy
import secrets
import time
from collections.abc import Callable, Hashable
from typing import Any, TypeVar

import streamlit as st

from mcpe_engine.errors import InputError
from mcpe_engine.experiments.pool import available_cores
from mcpe_engine.experiments.request import Experiment
from mcpe_engine.experiments.results import Comparison
from pages.ui.jobs import HEAVY_AT_ONCE, Job, Jobs, Progress

T = TypeVar("T")

BUDGET = 4_000_000_000  # the most that one experiment may ask of the app, in TD(0) steps
LIGHT_WORK = 200_000_000
PATIENCE = 1.5  # seconds that a page waits for light work before it shows a progress bar instead
_POLL_SECONDS = 0.4

_jobs = Jobs()


def run_experiment(experiment: Experiment, *, key: str) -> Comparison | None:
    """The result, which is shared and must not be changed, or None while a progress bar stands in."""
    is_new = _jobs.find(experiment, _watcher(key)) is None
    # What is over the budget is refused at once, so it need not queue.
    heavy = is_new and experiment.work() > LIGHT_WORK and experiment.sampling_work() <= BUDGET
    threads = max(1, available_cores() // HEAVY_AT_ONCE) if heavy else None
    return run_work(
        experiment, lambda progress: experiment.run(progress, BUDGET, threads), key=key, heavy=heavy
    )


def run_work(what: Hashable, compute: Callable[[Progress], T], *, key: str, heavy: bool = False) -> T | None:
    """`compute(progress)`, run once for all users who ask for the same `what`.

    It runs on another thread, so it cannot use Streamlit. It should call `progress` often, as it is
    stopped there. `key` names the place on the page. The page is rerun when the result is ready.
    """
    watcher, asked = _watcher(key), f"work.{key}"
    if st.session_state.get(asked, what) != what:
        _jobs.leave(st.session_state[asked], watcher)
        st.session_state.pop(f"{asked}.stopped", None)
    st.session_state[asked] = what
    if st.session_state.get(f"{asked}.stopped"):
        with st.container(horizontal=True, vertical_alignment="center", border=True):
            st.markdown("Stopped. Change a setting, or run it again.")
            st.button("Run again", key=f"{asked}.again", on_click=_set_stopped, args=(key, False))
        return None
    job = _jobs.start(what, watcher, compute, heavy=heavy)
    deadline = time.monotonic() + PATIENCE / (5 if heavy else 1)
    while not job.done.wait(0.05) and time.monotonic() < deadline:
        _jobs.find(
            what, _watcher(key)
        )  # reading the session is also where Streamlit breaks in for a new rerun
    if not job.done.is_set() or job.abandoned:
        _show_progress(what, key)
        return None
    return _result_of(job)


def _result_of(job: Job) -> Any:
    if isinstance(job.error, InputError):
        raise copy.copy(job.error)  # raising the kept one would add each page's frames to it
    if job.error:
        _jobs.discard(job)
        raise job.error
    return job.result


def _watcher(key: str) -> tuple[str, str]:
    return st.session_state.setdefault("work.watcher", secrets.token_hex(8)), key


def _set_stopped(key: str, stopped: bool) -> None:
    st.session_state[f"work.{key}.stopped"] = stopped
    _jobs.leave(st.session_state[f"work.{key}"], _watcher(key))


@st.fragment(run_every=_POLL_SECONDS)
def _show_progress(what: Hashable, key: str) -> None:
    with st.container(horizontal=True, vertical_alignment="center", border=True):
        bar = st.empty()
        if st.button("Stop", key=f"work.{key}.stop", on_click=_set_stopped, args=(key, True)):
            st.rerun()
    job = _jobs.find(what, _watcher(key))
    if job is None or job.done.is_set():
        st.rerun()
    if job.share is None:
        bar.progress(0, "Waiting for other users' long experiments to finish…")
    else:
        bar.progress(min(job.share, 1.0), f"Working… {job.share:.0%}" if job.share else "Getting ready…")
