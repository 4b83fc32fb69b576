"""A problem written as a grid."""

import numpy as np

from mcpe_engine.arrays import Counts, Flags, Floats, Indices
from mcpe_engine.errors import InputError
from mcpe_engine.problems.dynamics import Dynamics
from mcpe_engine.problems.model import Transitions
from mcpe_engine.problems.spec import FLOOR, START, WALL, Cell, GridSpec

MOVES = {"up": (-1, 0), "down": (1, 0), "left": (0, -1), "right": (0, 1)}
MAX_TELEPORT_TARGETS = 16


def cell_name(row: int, column: int) -> str:
    return f"r{row}c{column}"


def legend(spec: GridSpec) -> dict[str, Cell]:
    """What each letter but the wall stands for."""
    for letter in spec.cells:
        if len(letter) != 1 or letter == WALL:
            raise InputError(f"'{letter}' under cells must be one character of the grid, other than {WALL}.")
    cells = {FLOOR: Cell(), **spec.cells}
    cells[START] = cells.get(START, Cell()).edited(start=True)
    for letter in sorted(set("".join(spec.rows)) - {WALL, *cells}):
        raise InputError(
            f"The grid has '{letter}', which is not under cells. "
            f"Add it there, as in {letter}: {{reward: 1, terminal: true}}, or use . for floor."
        )
    return cells


class Layout:
    """The cells that are not walls, numbered in reading order."""

    def __init__(self, spec: GridSpec) -> None:
        letters = np.array([list(row) for row in spec.rows])
        self.legend = legend(spec)
        self.place = np.argwhere(letters != WALL)
        self.letters = letters[letters != WALL]
        self.cells = [self.legend[letter] for letter in self.letters.tolist()]
        self.names = tuple(cell_name(row, column) for row, column in self.place.tolist())
        self._targets: dict[str, Indices] = {}
        self._state_at = np.full(np.add(letters.shape, 2), -1, dtype=np.int32)  # walled all round
        self._state_at[tuple(self.place.T + 1)] = np.arange(len(self.names))

    def targets(self, teleport: str) -> Indices:
        if teleport not in self._targets:
            self._targets[teleport] = self._find(teleport)
        return self._targets[teleport]

    def _find(self, teleport: str) -> Indices:
        named = (self.letters == teleport) | (np.array(self.names) == teleport)
        found = np.flatnonzero([cell.start for cell in self.cells] if teleport == START else named)
        if teleport == START and not len(found):
            raise InputError(f"A teleport leads to the start, so the grid needs a start cell ({START}).")
        if not 0 < len(found) <= MAX_TELEPORT_TARGETS:
            raise InputError(
                f"A teleport leads to '{teleport}'. That must be a cell that is not a wall, such as "
                f"{self.names[0]}, or a letter that is in the grid at most {MAX_TELEPORT_TARGETS} times."
            )
        return found.astype(np.int32)

    def moved(self, move: tuple[int, int], wind: Indices) -> tuple[Indices, Flags]:
        """Where a move takes each state, and whether it was blocked. Wind adds to it; walls stop both."""
        state = here = np.arange(len(self.names), dtype=np.int32)
        shift = wind + move
        for axis in (0, 1) if move[0] else (1, 0):
            for step in range(abs(shift[:, axis]).max()):
                ahead = self.place[state] + 1
                ahead[:, axis] += np.sign(shift[:, axis]) * (step < abs(shift[:, axis]))
                entered = self._state_at[tuple(ahead.T)]
                state = np.where(entered < 0, state, entered)
        return state, (state == here) & shift.any(axis=1)


def grid_dynamics(spec: GridSpec) -> Dynamics:
    layout = Layout(spec)
    terminal = np.array([cell.terminal for cell in layout.cells], dtype=np.bool_)
    if terminal.all():
        raise InputError(
            "The grid has no cell to stand on. Keep at least one that is not a wall or terminal."
        )
    start = np.array([cell.start for cell in layout.cells])
    start = start if start.any() else ~terminal
    return Dynamics(
        layout.names, tuple(MOVES), terminal, start / start.sum(), _outcomes(spec, layout, terminal)
    )


def _outcomes(spec: GridSpec, layout: Layout, terminal: Flags) -> Transitions:
    cells = layout.cells
    on_leaving = np.array([cell.when == "leaving" for cell in cells])
    teleports = np.array([cell.teleport is not None for cell in cells])
    pays = np.array([np.nan if cell.reward is None else cell.reward for cell in cells])
    pays_on_entering = np.where(on_leaving, np.nan, pays)
    wind = np.array([np.multiply(MOVES[c.wind], c.strength) if c.wind else (0, 0) for c in cells], np.int32)

    moves = np.array(list(MOVES.values()))
    alignment = moves @ moves.T
    move_chance = np.select([alignment == 1, alignment == 0], [1 - spec.slip, spec.slip / 2])
    state, action, move = np.nonzero(~terminal[:, None, None] & (move_chance > 0))
    landings, blocks = zip(*(layout.moved(step, wind) for step in MOVES.values()), strict=True)

    jumps = (on_leaving & teleports)[state]
    landing = np.where(jumps, state, np.array(landings)[move, state])
    enters = landing != state
    reward = np.where(enters, pays_on_entering[landing], np.nan)
    if spec.bump_reward is not None:
        reward[np.array(blocks)[move, state] & ~jumps] = spec.bump_reward
    reward = _filled(np.where(on_leaving, pays, np.nan)[state], reward)

    sent = jumps | (enters & (teleports & ~on_leaving)[landing])
    row, next_state, share = _teleported(layout, landing, sent)
    reward = _filled(reward[row], np.where(sent[row], pays_on_entering[next_state], np.nan))
    probability = move_chance[action, move][row] * share
    return _merged(state[row], action[row], next_state, probability, _filled(reward, spec.step_reward))


def _filled(rewards: Floats, otherwise: Floats | float) -> Floats:
    return np.where(np.isnan(rewards), otherwise, rewards)


def _teleported(layout: Layout, landing: Indices, sent: Flags) -> tuple[Indices, Indices, Floats]:
    """Rows that land on a teleport become a row for each target: (original row, next state, share)."""
    row = np.flatnonzero(~sent)
    parts = [(row, landing[row], np.ones(len(row)))]
    sent_rows = np.flatnonzero(sent)
    for letter, cell in layout.legend.items():
        if cell.teleport is not None and letter in layout.letters:
            row = sent_rows[layout.letters[landing[sent_rows]] == letter]
            targets = layout.targets(cell.teleport)
            parts += [(row, np.full(len(row), to), np.full(len(row), 1 / len(targets))) for to in targets]
    rows, next_states, shares = map(np.concatenate, zip(*parts, strict=True))
    return rows, next_states, shares


def _merged(state: Counts, action: Counts, to: Indices, probability: Floats, reward: Floats) -> Transitions:
    """Sorted, with outcomes that are alike in every way made one."""
    keys = np.array([reward, to, action, state])
    order = np.lexsort(keys)
    firsts = np.flatnonzero(np.r_[True, np.diff(keys[:, order]).any(axis=0)])
    kept = order[firsts]
    ends = keys[:0:-1, kept].astype(np.int32, order="C")
    return Transitions(ends[0], ends[1], ends[2], np.add.reduceat(probability[order], firsts), reward[kept])
