"""The hot loop: sample an episode, hand it to each method's kernel, and forget it."""

import numpy as np

from mcpe_engine.arrays import Array, Flags, Floats
from mcpe_engine.compiled import compiled, jitable
from mcpe_engine.episodes.randomness import branch, seed_stream
from mcpe_engine.episodes.sampler import MOST_EPISODE_STEPS, more_room
from mcpe_engine.episodes.walk import Dice, Path, new_path, walk
from mcpe_engine.estimators.kernel import Episode, Kernel, Settings, Tables, new_tables
from mcpe_engine.estimators.learners import initial_values
from mcpe_engine.experiments.job import Job, Readings
from mcpe_engine.experiments.scoring import Schedule, Yardstick, rms_error


def run_online(job: Job, runs: range, readings: Readings) -> None:
    problem, plan, methods = job.problem, job.plan, job.methods
    # It allocates nothing, and counting references to its slices would cost more than a short episode.
    loop = compiled(learn_runs, methods[0].rule.kernel, _nrt=False)
    initial = np.stack([initial_values(method, problem.terminal) for method in methods])
    settings = np.array([method.settings(problem.gamma) for method in methods], dtype=float)
    drops = np.array([method.values.get("cutoff") == "drop" for method in methods])
    ratios = plan.ratios if methods[0].rule.off_policy else np.empty(0)
    seen_as = np.empty(0, np.uint32) if problem.seen_as is None else problem.seen_as.astype(np.uint32)
    horizon = plan.horizon or MOST_EPISODE_STEPS
    room = min(horizon, int(24 * plan.mean_length) + 1000)
    while not loop(
        (plan.dice, ratios, seen_as, horizon, seed_stream(job.seed), runs.start),
        (initial, settings, drops),
        (new_path(room), np.empty(room), new_tables(initial, room)),
        job.schedule,
        job.yardstick,
        readings,
        job.stop,
    ):
        room = more_room(room)
        readings.steps[:] = readings.tally[:] = 0


def learn_runs(
    kernel: Kernel,
    source: tuple[Dice, Floats, Array, int, np.uint64, int],
    methods: tuple[Floats, Floats, Flags],
    room: tuple[Path, Floats, Tables],
    schedule: Schedule,
    yardstick: Yardstick,
    readings: Readings,
    stop: Flags,
) -> bool:
    """Fill `readings`. False if an episode did not fit in the room given."""
    dice, ratios, seen_as, horizon, stream, first_run = source
    initial, settings, drops = methods
    path, ratio, stack = room
    most_steps = min(horizon, len(path.R))
    for run in range(readings.rms.shape[1]):
        run_stream = branch(stream, first_run + run)
        reset(stack, initial)
        episode = snapshot = steps = 0
        for checkpoint in range(len(schedule.checkpoints)):
            while episode < schedule.checkpoints[checkpoint]:
                T = walk(dice, branch(run_stream, episode), episode, most_steps, path)
                cut_off = not dice.terminal[path.S[T]]
                if stop[0] or (cut_off and horizon > T):
                    return bool(stop[0])
                for t in range(T if len(ratios) else 0):
                    ratio[t] = ratios[path.face[t]]
                for t in range(T + 1 if len(seen_as) else 0):
                    path.S[t] = seen_as[path.S[t]]
                seen = Episode(path.S[:T], path.R[:T], path.S[1 : T + 1], ratio[:T])
                for m in range(len(initial)):
                    if not (cut_off and drops[m]):
                        kernel(seen, tables_of(stack, m), settings_of(settings[m]), None)
                episode, steps = episode + 1, steps + T
                readings.tally[0] += 1
                readings.tally[1] += cut_off
            readings.steps[checkpoint] += steps
            for m in range(len(initial)):
                readings.rms[m, run, checkpoint] = rms_error(stack.V[m], yardstick, episode)
            if episode == schedule.snapshots[snapshot]:
                for m in range(len(initial)):
                    for s in range(initial.shape[1]):
                        readings.values[m, run, snapshot, s] = stack.V[m, s]
                        readings.visits[m, run, snapshot, s] = stack.N[m, s]
                snapshot += 1
    return True


@jitable
def reset(stack: Tables, initial: Floats) -> None:
    for m in range(initial.shape[0]):
        for s in range(initial.shape[1]):
            stack.V[m, s] = initial[m, s]
            stack.N[m, s] = stack.G[m, s] = stack.W[m, s] = stack.scale[m, s] = 0


@jitable
def tables_of(stack: Tables, m: int) -> Tables:
    V, N, G, W, z, scale, first, returns, weights, scales = stack
    return Tables(V[m], N[m], G[m], W[m], z[m], scale[m], first[m], returns, weights, scales)


@jitable
def settings_of(row: Floats) -> Settings:
    return Settings(row[0], row[1], row[2], row[3], row[4], int(row[5]), row[6] > 0, row[7] > 0, row[8] > 0)
