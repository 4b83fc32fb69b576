"""Which episode each round shows, and what each method does in it.

A round holds at most one episode. A sweep, or the end of a pass, happens at the close of a round.
"""

import copy
from typing import NamedTuple

from mcpe_engine.estimators.iteration import IteratingLearner, ReplayLearner, SweepLearner
from mcpe_engine.estimators.kernel import Trace
from mcpe_engine.estimators.learners import Learner, cost_of_a_step
from mcpe_engine.stepping.material import Material

MOST_WORK = 50_000_000  # in steps sampled and learnt from, to reach the furthest round
MOST_SWEEPS = 100_000
MOST_PASSES = 10_000
MOST_EPISODES = 10_000_000
_UPDATES_A_STEP = 15  # TD(0) updates that take as long as sampling a step and keeping it


def _has_rounds_left(learner: IteratingLearner) -> bool:
    return learner.asked is None or learner.rounds < learner.asked


def _sweep(learner: SweepLearner, count: int, trace: Trace) -> None:
    for _ in range(count):
        if _has_rounds_left(learner):
            learner.iterate(trace)


def _work(learner: Learner, material: Material | None) -> float:
    """Of one episode or sweep."""
    if isinstance(learner, SweepLearner) or material is None:
        return 500 + getattr(learner, "work_of_a_round", 0) / 4
    cost = cost_of_a_step(learner.method, len(learner.names), material.mean_length)
    return material.mean_length * (1 + (cost - 1) / _UPDATES_A_STEP)


class InOrder:
    """Round n is episode n, and then sweep n."""

    def __init__(self, learners: list[Learner], material: Material | None) -> None:
        self.material = material
        self.work_of_a_round = max([_work(learner, material) for learner in learners], default=1)
        self.unit = "episode" if material else "sweep"
        if material:
            self.length, most = material.count, MOST_EPISODES
        else:
            asked = [learner.asked for learner in learners if isinstance(learner, SweepLearner)]
            self.length = None if None in asked else max([1, *filter(None, asked)])
            most = MOST_SWEEPS
        self.rounds = max(1, min(self.length or most, most, int(MOST_WORK // self.work_of_a_round)))
        self.strides = (1, 1)

    def episode(self, number: int) -> int | None:
        return number if self.material else None

    def label(self, number: int) -> str:
        return f"{self.unit} {number + 1:,}" + (f" of {self.length:,}" if self.length else "")

    def run(self, learner: Learner, start: int, stop: int, trace: Trace) -> None:
        """Rounds `start` to `stop - 1`."""
        if isinstance(learner, SweepLearner):
            _sweep(learner, stop - start, trace)
        elif self.material:
            for episodes in self.material.observed(start, stop):
                learner.learn(episodes, trace)


class _Order(NamedTuple):
    """Equal for methods that take the same episodes in the same order."""

    seed: int | None
    size: int


class InPasses:
    """A pass goes once through the batch for each different order in which the methods take it.

    A method that does not replay takes the batch once, in the first pass. A sweep closes each pass.
    """

    unit = "pass"

    def __init__(self, learners: list[Learner], material: Material) -> None:
        replaying = [learner for learner in learners if isinstance(learner, ReplayLearner)]
        self.material, self.batch = material, replaying[0].batch
        later: dict[_Order, ReplayLearner | None] = {
            self._order_of(learner): learner for learner in replaying
        }
        once = [self._order_of(each) for each in learners if not isinstance(each, IteratingLearner)]
        self._orders = (dict.fromkeys(once) | later, later)
        self.strides = tuple(sum(order.size for order in orders) for orders in self._orders)
        self.work_of_a_round = max(_work(learner, material) for learner in learners)
        asked = [learner.asked or MOST_PASSES for learner in replaying]
        passes = max(1, min(max(asked), MOST_PASSES, int(MOST_WORK // self.batch.steps)))
        self.rounds = min(self.strides[0] + (passes - 1) * self.strides[1], MOST_EPISODES)
        self.length = self.rounds if all(each.asked for each in replaying) and passes == max(asked) else None

    def _order_of(self, learner: Learner) -> _Order:
        if not isinstance(learner, ReplayLearner):
            return _Order(None, len(self.batch))
        return _Order(None if learner.summed else learner.method.values["seed"], len(learner.kept))

    def _locate(self, number: int) -> tuple[int, int]:
        """The pass, and the place in it."""
        first, later = self.strides
        if number < first:
            return 0, number
        passes, place = divmod(number - first, later)
        return passes + 1, place

    def _spans(self, pass_number: int) -> dict[_Order, range]:
        spans, start = {}, 0
        for order in self._orders[pass_number > 0]:
            spans[order] = range(start, start := start + order.size)
        return spans

    def episode(self, number: int) -> int:
        pass_number, place = self._locate(number)
        order, span = next(item for item in self._spans(pass_number).items() if place in item[1])
        learner = copy.copy(self._orders[pass_number > 0][order])
        if learner is None:
            return place - span.start
        learner.rounds = pass_number
        return int(learner.order()[place - span.start])

    def label(self, number: int) -> str:
        pass_number, episode = self._locate(number)[0], self.episode(number)
        return f"pass {pass_number + 1:,} · episode {episode + 1:,} of {len(self.batch):,}"

    def run(self, learner: Learner, start: int, stop: int, trace: Trace) -> None:
        while start < stop:
            pass_number, place = self._locate(start)
            length = self.strides[pass_number > 0]
            places = range(place, min(length, place + stop - start))
            start += len(places)
            if isinstance(learner, SweepLearner):
                _sweep(learner, int(places.stop == length), trace)
                continue
            if not (_has_rounds_left(learner) if isinstance(learner, ReplayLearner) else pass_number == 0):
                return
            span = self._spans(pass_number)[self._order_of(learner)]
            first, last = max(places.start, span.start) - span.start, min(places.stop, span.stop) - span.start
            if isinstance(learner, ReplayLearner):
                if span.start in places:
                    learner.start_pass()
                if first < last:
                    learner.feed(self.batch, learner.order()[first:last], trace)
                if places.stop == length:
                    learner.finish_pass(trace)
            elif first < last:
                learner.learn(self.batch.part(first, last), trace)


Schedule = InOrder | InPasses
