"""What a player does with windows, written again in a few lines."""

import json

from mcpe_engine.scenes.scene import Scene
from mcpe_engine.stepping.serving import Request, answer, opening


def scene_of(world="random-walk", seed=0, horizon=None, notation="cs234", **step):
    return Scene().changed(world=world, seed=seed, horizon=horizon, notation=notation, step=step)


def opened(scene):
    return json.loads(opening(scene))


def ask(scene, kind="window", **fields):
    return json.loads(answer(scene, Request(kind=kind, **fields)))


def chunks_of(scene, rounds):
    number, frame = 0, 0
    while number < rounds:
        for chunk in ask(scene, round=number, frame=frame):
            if chunk["round"] < rounds:
                assert (chunk["round"], chunk["start"]) == (number, frame)
                yield chunk
                frame += len(chunk["frames"])
                if frame == chunk["total"]:
                    number, frame = number + 1, 0


def replayed(scene, rounds, side=0):
    """The tables after every frame's changes, starting from the first chunk's alone."""
    tables = None
    for chunk in chunks_of(scene, rounds):
        mine = chunk["sides"][side]
        tables = tables or mine["tables"]
        assert all(tables[name] == mine["tables"][name] for name in tables if name not in ("error", "V_old"))
        for said in mine["says"]:
            for name, (states, entries) in said.get("changes", {}).items():
                for state, entry in zip(states, entries, strict=True):
                    tables[name][state] = entry
    return tables
