import os

import pytest

from mcpe_engine.errors import InputError
from mcpe_engine.teaching.workers import Workers


def process_of(item):
    if item == "bad":
        raise InputError("A bad item.")
    return item, os.getpid()


@pytest.mark.parametrize(
    ("processes", "apart", "count", "here"),
    [
        (4, False, 19, True),
        (1, False, 40, True),
        (4, True, 9, True),
        (1, True, 10, False),
        (2, False, 20, False),
    ],
)
def test_work_leaves_the_process_only_where_that_repays(processes, apart, count, here):
    shares = []
    items, ids = zip(*Workers(processes, shares.append, apart).map(process_of, range(count), 10), strict=True)
    assert items == tuple(range(count))
    assert {each == os.getpid() for each in ids} == {here}
    assert shares == [(done + 1) / count for done in range(count)]


def test_a_message_comes_back_from_a_process():
    with pytest.raises(InputError, match="A bad item"):
        Workers(1, apart=True).map(process_of, ["good", "bad"], 1)


def test_progress_can_stop_the_work():
    done = []

    def stop(share):
        raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        Workers(progress=stop).map(done.append, range(5), 100)
    assert done == [0]
