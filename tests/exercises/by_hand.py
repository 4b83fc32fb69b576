"""Answers a question from its printed text alone, in plain Python that shares nothing with the engine."""

import re
from fractions import Fraction
from math import prod

NUMBER = r"−?\d+(?:[./]\d+)?"


def number(text):
    return Fraction(text.replace("−", "-"))


def blocks(question, kind):
    return [block for block in question.prompt if type(block).__name__ == kind]


def words(question):
    return " ".join(block.text for block in blocks(question, "Paragraph"))


def setting(question, name):
    return number(re.search(rf"{name} = ({NUMBER})", words(question))[1])


def episodes(question):
    """Each as its (state, reward) steps, and the state in which it was cut off."""
    found = []
    for line in blocks(question, "Listing")[0].lines:
        *items, last = line.split(":  ")[-1].split(", ")
        steps = list(zip(items[::2], map(number, items[1::2]), strict=True))
        found.append((steps, None if last == "terminal" else last.removesuffix(" (cut off)")))
    return found


def start(question, states):
    if usual := re.search(rf"starts at V = ({NUMBER})", words(question)):
        return dict.fromkeys(states, number(usual[1]))
    return {s: number(x) for s, x in re.findall(rf"V\((\w+)\) = ({NUMBER})", words(question))}


def total(steps, t, gamma):
    return sum(gamma**k * reward for k, (_, reward) in enumerate(steps[t:]))


def visits(steps, which):
    states = [state for state, _ in steps]
    counts = {
        "every": lambda t, s: True,
        "first": lambda t, s: s not in states[:t],
        "last": lambda t, s: s not in states[t + 1 :],
    }[which]
    return [(t, s) for t, s in enumerate(states) if counts(t, s)]


def returns(question):
    ((steps, _),) = episodes(question)
    return {f"G{t}": total(steps, t, setting(question, "γ")) for t in range(len(steps))}


def samples(question, which):
    seen = {}
    for steps, _ in episodes(question):
        for t, s in visits(steps, which):
            seen.setdefault(s, []).append(total(steps, t, setting(question, "γ")))
    return seen


def table(question, which=None):
    cells = {}
    for s, seen in samples(question, which or re.search(r"Run (\w+)-visit", words(question))[1]).items():
        cells |= {f"N({s})": len(seen), f"G({s})": sum(seen), f"V({s})": sum(seen) / len(seen)}
    return cells


def incremental(question):
    which, seen, cells = "every" if "every visit" in words(question) else "first", {}, {}
    for k, (steps, _) in enumerate(episodes(question), 1):
        for t, s in visits(steps, which):
            seen.setdefault(s, []).append(total(steps, t, setting(question, "γ")))
            cells[f"V{k}({s})"] = sum(seen[s]) / len(seen[s])
    return cells


def stepped(question):
    gamma, alpha, is_td = setting(question, "γ"), setting(question, "α"), "TD(0)" in words(question)
    values, cells = start(question, [row[0] for row in question.tables[0].rows]) | {None: 0}, {}
    for k, (steps, last) in enumerate(episodes(question), 1):
        following = [state for state, _ in steps[1:]] + [last]
        for t, (s, reward) in enumerate(steps):
            target = reward + gamma * values[following[t]] if is_td else total(steps, t, gamma)
            values[s] = cells[f"V{k}({s})"] = (1 - alpha) * values[s] + alpha * target
    return cells


def sweeps(question):
    rows, gamma = blocks(question, "Table")[0].rows, setting(question, "γ")
    order = re.search(r"in place, in the order (.*?), with", words(question))
    states = order[1].split(", ") if order else sorted({row[0] for row in rows})
    values, cells = start(question, states), {}
    for k in range(1, int(re.search(r"Make (\w+) sweep", words(question))[1].replace("one", "1")) + 1):
        read = values if order else dict(values)
        for s in states:
            outcomes = [(to, number(p), number(r)) for source, to, p, r in rows if source == s]
            assert sum(p for _, p, _ in outcomes) == 1
            values[s] = cells[f"V{k}({s})"] = sum(p * (r + gamma * read.get(to, 0)) for to, p, r in outcomes)
    return cells


def importance(question):
    logs = [[(row[1], *map(number, row[-3:])) for row in each.rows] for each in blocks(question, "Table")]

    def weight(log, t):
        return prod(pi for _, pi, _, _ in log[t:]) / prod(b for _, _, b, _ in log[t:])

    if len(logs) == 1:
        return {f"rho{t}": weight(logs[0], t) for t in range(len(logs[0]))}
    state, cells, pairs = re.search(r"first visit to (\w+)", words(question))[1], {}, []
    for k, log in enumerate(logs, 1):
        for t, s in visits([step[:2] for step in log], "first"):
            if s == state:
                pairs.append((weight(log, t), total([step[::3] for step in log], t, setting(question, "γ"))))
                cells[f"rho{k}"], cells[f"G{k}"] = pairs[-1]
    top, weights = sum(rho * G for rho, G in pairs), sum(rho for rho, _ in pairs)
    return cells | {"ordinary": top / len(pairs), "weighted": top / weights if weights else 0}


def batch(question):
    """TD by Gauss-Jordan elimination on: each state's TD errors add up to 0."""
    seen, gamma = samples(question, "every"), setting(question, "γ")
    rows = {s: dict.fromkeys([*seen, None, "reward"], Fraction(0)) for s in seen}
    for steps, _ in episodes(question):
        for (s, reward), after in zip(steps, [state for state, _ in steps[1:]] + [None], strict=True):
            rows[s][s] += 1
            rows[s][after] -= gamma
            rows[s]["reward"] += reward
    for s in seen:
        pivot = {column: x / rows[s][s] for column, x in rows[s].items()}
        rows = {r: {c: x - row[s] * pivot[c] for c, x in row.items()} for r, row in rows.items()} | {s: pivot}
    return {f"MC({s})": sum(seen[s]) / len(seen[s]) for s in seen} | {
        f"TD({s})": rows[s]["reward"] for s in seen
    }


def statistics(question):
    truth = number(re.search(rf" as ({NUMBER})", words(question))[1])
    estimates = list(map(number, blocks(question, "Listing")[0].lines[0].split(",  ")))

    def mean(numbers):
        return sum(numbers) / len(estimates)

    centre = mean(estimates)
    variance, mse = mean((x - centre) ** 2 for x in estimates), mean((x - truth) ** 2 for x in estimates)
    return {"bias": centre - truth, "variance": variance, "mse": mse}


# What each method is, from Sutton & Barto, chapters 4 to 6.
TRAITS = {
    "Dynamic programming": {"given model", "bootstraps"},
    "First-visit MC": {"unbiased", "averages"},
    "Constant-α MC": {"forgets"},
    "TD(0) with a constant α": {"bootstraps", "forgets"},
    "Certainty equivalence": {"bootstraps", "fits a model"},
    "Ordinary importance sampling": {"unbiased", "corrects"},
    "Weighted importance sampling": {"corrects", "averages"},
    "Off-policy TD(0)": {"bootstraps", "forgets", "corrects"},
}
# Words of a case, words of the reason that answers them, and the test of a method.
DEMANDS = [
    ("no episodes", "model alone", lambda traits: "given model" in traits),
    ("never ends|cut off", "no complete return", lambda traits: "bootstraps" in traits),
    ("still going on", "before an episode ends", lambda traits: "bootstraps" in traits),
    ("recorded as one state", "Markov", lambda traits: "bootstraps" not in traits),
    ("must be unbiased", "is unbiased", lambda traits: "unbiased" in traits),
    ("rewards change", "fade", lambda traits: "forgets" in traits),
    ("very costly", "fits a model", lambda traits: "fits a model" in traits),
    ("different policy", "corrects", lambda traits: "corrects" in traits),
    ("within the range", "weighted average", lambda traits: "averages" in traits),
]


def which_method(question):
    case, (methods, reasons) = words(question), (choice.options for choice in question.choices)
    demands = [(reason, test) for fact, reason, test in DEMANDS if re.search(fact, case)]
    usable = [m for m in methods if not ("do not know" in case and "given model" in TRAITS[m])]
    (method,) = [m for m in usable if all(test(TRAITS[m]) for _, test in demands)]
    (reason,) = [r for r in reasons if all(test(TRAITS[method]) for _, said, test in DEMANDS if said in r)]
    assert all(said in reason for said, _ in demands)
    return {"method": method, "reason": reason}


SOLVERS = {
    "returns": returns,
    "first-visit": table,
    "every-visit": table,
    "incremental": incremental,
    "constant-alpha": stepped,
    "td0": stepped,
    "dp": sweeps,
    "importance": importance,
    "batch": batch,
    "bias-variance": statistics,
    "which-method": which_method,
}


def typed(cells):
    return {cell: "no data" if value is None else str(value) for cell, value in cells.items()}
