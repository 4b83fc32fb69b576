"""The punctuation of episodes as courses write them: labels, brackets, arrows, quotes and marks.

Text goes in and one `Written` an episode comes out. What its fields mean is for `text.py` to decide.
"""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from functools import lru_cache
from itertools import pairwise
from typing import TypeAlias

from mcpe_engine.episodes.assembly import gamma_aside, stated_gamma
from mcpe_engine.episodes.questions import Reading, ask, quoted
from mcpe_engine.episodes.titles import Titles
from mcpe_engine.errors import InputError
from mcpe_engine.numerals import parse_number

MAX_NESTING = 8
MAX_REPEATED_FIELDS = 40_000

_MINUS = "\\-−–—‒‐﹣－"
_UNSIGNED = r"(?:\d{1,60}\.?\d{0,60}|\.\d{1,60})(?:/\d{1,60})?"
_LABEL = re.compile(
    r"(?:(?:episode|trajectory|rollout)[ _]?[#{]?\d+\}?(?:\s?[:=.),]|\s[-–—](?=\s)|(?=\s)|$)"
    r"|(?:episode|ep\.?|trajectory|traj|rollout|trial|run|sample|sequence|τ|\\?tau)[ _]?[#{]?\d*\}?\s?[:=]"
    r"|(?:episodes|trajectories|data)\s?=|(?:ep|trial|run|τ) ?\d+$|[eht]_?\d+\s?[:=](?!.*[:=])"
    r"|\#?\d+:(?!.*:)|\d+\.(?=\s)|\(?(?:\d+|[a-h]|[ivx]{1,4})\)(?=\s+[^\d\s,+\-−→]|\s\d+,)|\d+\))\s*",
    re.IGNORECASE,
)
# Labels in words, and those with only a space after them. No state is likely to be called any of these.
_LOOSE_LABEL = re.compile(
    r"(?:(?:the )?(?:[a-z]{3,9}|\d+(?:st|nd|rd|th)) (?:episode|trajectory)\s?:"
    r"|(?:episode|trajectory) [a-z]{1,9}\s?:|(?:[a-h]|[ivx]{1,4})\.(?=\s)"
    r"|\d+(?=\t[^\W\d][^\t,]*+,[^\t]*+$)"
    r"|(?:ep\.?|traj|τ) ?\d+(?:\s[-–—])?(?=\s+(?:[^\W\d]|[(\[])))\s*",
    re.IGNORECASE,
)
_NEXT_LABEL = re.compile(r"(?<=[\w)\]}])[,;.]?[ \t]++(?=(?i:episode ?|ep\.? ?|τ)\d+ ?:|E\d+: ?[(\[{])")
_ALPHA = re.compile(
    r"(?:(?:with|let|use|assume) )?(?:(?:step[ -]size|learning rate)(?: α| alpha)?|\\?alpha|α|𝛼)"
    r" ?[=:] ?([\d.,/]{0,20}\d)\.?",
    re.IGNORECASE,
)
_BETWEEN_SETTINGS = re.compile(
    r"(?:[,;] ?| )(?:and )?(?=\\?(?:alpha|gamma)|[αγ𝛼𝛾]|step|learning|discount)", re.IGNORECASE
)
_SENTENCE = re.compile(r"[^\W\d_]++,? (?:[^\W\d_](?:[^\W\d_]|[()'’,\-])*+ ){3}.*")
_MATHS = re.compile(r"\$([^$]{1,200}+)\$")
_NUMPY_SCALAR = re.compile(r"np\.(?:float|u?int|str_)\d{0,2}\(([^()\n]{1,200}+)\)")
_WHOLE_CELL = re.compile(r'"([^",]++,[^"]*\d[^"\d]*+)"[,;]*+')
_BRACKETED = re.compile(r"""\([^()]*+\)|\[[^\[\]]*+\]|"[^"]*+"|'[^']*+'""")
_LONE_TABS = re.compile(r"(?<=[^\s,;]) *+\t\s*+(?=[^,;])")
_BULLET = re.compile(r"[•◦▪●‣·]\s*|[-*–]\s+(?!\d+\s*$)|\\item\s+")
_COMMENT = re.compile(r"#(?!\d+:)|//|%|```|[-=_*~]{3,}$|sep=.$")
_REPEAT = re.compile(
    r"(?:[×✕] ?(\d{1,9})|[(\[][x×] ?(\d{1,9})[)\]]"
    r"|[(\[]?(?:(?:observed|seen|repeated) )?(?<!\d)(\d{1,9}) times[)\]]?)$"
)
_LEADING_REPEAT = re.compile(r"(\d{1,9}) ?(?:[×✕] ?|(?:x|times):? )(?=[^\W\d]|[(\[])")
_BARE_REPEAT = re.compile(r"(?<=[\d)\]]) +[x*] ?(\d{1,9})$")
_CUT_OFF = re.compile(r"(?:\.\.\.|…|\\[lc]?dots|[(\[]?\b(?:cut[ _-]?off|truncated)[)\]]?)$", re.IGNORECASE)
_ENDED = re.compile(r"[(\[](?:terminal|terminated|end|ended|done)(?: state)?[)\]]$", re.IGNORECASE)
_UNMARKED = re.compile(r", ?[+-]?[\d.]*\d$")
_ARROW = r"-{1,9}>|={1,9}>|[–—−]{1,3}>|[→⟶⇒⟹➔➜➝⇨↦]|\\(?:long|Long)?(?:to|[rR]ightarrow)\b"
_FIRST_ARROW, _LAST_ARROW = re.compile(_ARROW), re.compile(rf"(?:{_ARROW})$")
_SHAFT = re.compile(rf"(?<![,\-])(?<!, )(-{{1,9}})(?=[(\[]|[+−]?{_UNSIGNED}(-{{1,9}})>)")
_TOKEN = re.compile(
    r"""[^\S\t]*+(?:(?P<quoted>"(?:[^"]|""){0,500}+"|'[^']{0,500}+'|“[^”]{0,500}+”|‘[^’]{0,500}+’)"""
    rf"|(?P<open>[(\[{{⟨〈<（])|(?P<arrow>{_ARROW})|(?P<close>[)\]}}⟩〉>）])|(?P<comma>[,\t|，、])|(?P<gap>[;；])"
    r"|(?P<colon>:)|(?P<comment>(?<=\s)#\s.*)"
    rf"|(?P<word>(?:_\{{\w{{1,20}}\}}|(?!{_ARROW}|\s#\s)[^()\[\]{{}}⟨⟩〈〉<>（）,\t|，、;；:])++))"
)
_PLAIN = re.compile(r"[\w.+/\-]++(?:, ?[\w.+/\-]++)++")
_ROLE = re.compile(r"(?:[sar]|state|action|reward)(?:_?\{?[\dt+₀-₉]{1,9}\}?|['′])? ?= ?", re.IGNORECASE)
_CHANCE = re.compile(r"(?:(π|pi|target)|b|μ|mu|behaviou?r) ?= ?(.+)", re.IGNORECASE)
_REWARD_THEN_NAME = re.compile(rf"([+{_MINUS}]?{_UNSIGNED})\s+([^\s/].*)")
_NAME_THEN_REWARD = re.compile(rf"(.*?[^\s+{_MINUS}])\s?([+{_MINUS}] ?{_UNSIGNED})")
_DECIMAL_COMMA = re.compile(rf"(?:^|(?<=[;\t]))( ?[+{_MINUS}]?\d+),(\d+ ?)(?=[;\t]|$)")
_INTEGER = re.compile(r"-?\d+")


class Field(str):
    """One item of an episode, which knows where it was written."""

    __slots__ = ("dangles", "line", "literal")
    line: int
    literal: bool  # quoted, so a name whatever it looks like
    dangles: bool  # followed by one comma and then nothing


Node: TypeAlias = "Field | list[Node]"


@dataclass(slots=True)
class Written:
    line: int
    fields: list[str]
    width: int | None = None  # fields a step, if brackets or lines show it
    ended: bool = False
    cut_off: bool = False
    dangles: bool = False
    target_probs: tuple[str, ...] = ()
    behaviour_probs: tuple[str, ...] = ()


@dataclass
class Sheet:
    """All that a text holds."""

    episodes: list[Written] = field(default_factory=list)
    gammas: list[tuple[int, str]] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)


@dataclass(slots=True)
class _Passage:
    """The lines of one episode, or of one bracketed list of episodes."""

    line: int
    labelled: bool
    rows: list[list[Node]] = field(default_factory=list)
    plain: list[str] | None = None
    ended: bool = False
    cut_off: bool = False
    repeats: int = 1


def number_in(text: str) -> float | None:
    return _number_in(text) if len(text) < 300 else None


@lru_cache(maxsize=4096)
def _number_in(text: str) -> float | None:
    try:
        return float(parse_number(text))
    except InputError:
        return None


def needs_quotes(name: str) -> bool:
    """Whether `name` could be taken for punctuation, a label or a mark."""
    plain = re.fullmatch(r"\w+", name)
    if name.casefold() in ("nan", "inf"):
        return True
    return not plain or bool(_LABEL.match(f"{name},") or _LABEL.match(name) or _CUT_OFF.search(name))


def scan(text: str, reading: Reading) -> Sheet:
    sheet = Sheet()
    passages = list(_passages(text, sheet, reading))
    rows = [row for passage in passages for row in passage.rows]
    if any(map(_has_coordinates, rows)) and not any(map(_has_numeric_tuples, rows)):
        for row in rows:
            _name_coordinates(row)
    repeated = 0
    for passage in passages:
        episodes = [Written(passage.line, passage.plain)] if passage.plain else _episodes(passage, reading)
        if episodes:
            episodes[-1].ended |= passage.ended
            episodes[-1].cut_off |= passage.cut_off
        repeated += max(passage.repeats - 1, 0) * sum(len(episode.fields) + 1 for episode in episodes)
        if repeated > MAX_REPEATED_FIELDS:
            raise InputError(f"Line {passage.line}: repeats add up to {MAX_REPEATED_FIELDS:,} items at most.")
        sheet.episodes += episodes * passage.repeats
    return sheet


def _passages(text: str, sheet: Sheet, reading: Reading) -> Iterator[_Passage]:
    passage = None
    under_heading = runs_on = False
    open_groups: list[list[Node]] = []
    lines = list(_written_lines(text, sheet))
    titles = Titles([line for _, line in lines], reading)
    for number, line in lines:
        label = None
        if len(open_groups) <= 1:
            line = line[bullet.end() :] if (bullet := _BULLET.match(line)) else line
            label = _LOOSE_LABEL.match(line) or _LABEL.match(line)
            alone = not (label or runs_on or under_heading)
            if (line.endswith(":") and not (label and label.end() == len(line))) or (
                alone and titles.is_title(line, number, above_episodes=passage is None)
            ):
                sheet.notes += [f"Line {number} is read as a title."] if len(sheet.notes) < 3 else []
                continue
            if not label and _is_a_sentence(line):
                raise InputError(
                    f"Line {number} looks like a sentence, not an episode. Delete it, or put # before it."
                )
        continues = len(open_groups) > 1 or (not label and (runs_on or _FIRST_ARROW.match(line)))
        if passage is None or label or not (continues or under_heading):
            if passage:
                yield passage
            passage, continues = _Passage(number, bool(label)), False
            line = line[label.end() :] if label else line
            under_heading = not line
        line = _take_marks(line, passage)
        runs_on = not line[-1:].isdigit() and bool(_LAST_ARROW.search(line[-20:]))
        if not (under_heading or continues or runs_on) and _PLAIN.fullmatch(line):
            passage.plain = line.replace(" ", "").split(",")
            if any(number_in(item) is not None for item in passage.plain[1:3]):
                continue
            passage.plain = None
        if passage.plain:
            passage.rows.append([_field(item, passage.line) for item in passage.plain])
            passage.plain = None
        if not (continues and passage.rows):
            passage.rows.append([])
        if len(open_groups) <= 1:
            open_groups = [passage.rows[-1]]
        _parse(line, number, open_groups, reading)
    if passage and len(open_groups) > 1:
        raise InputError(f"Line {passage.line}: a bracket is opened and never closed.")
    if passage:
        yield passage


def _written_lines(text: str, sheet: Sheet) -> Iterator[tuple[int, str]]:
    """The numbered lines, less settings, comments and empty ones."""
    for number, raw in enumerate(re.split(r"\r\n?|\n", _NUMPY_SCALAR.sub(r"\1", text)), 1):
        line = _unwrapped(raw.strip()) if not raw.lstrip().startswith("```") else ""
        if _take_settings(line, number, sheet) or not line.strip(",; \t") or _COMMENT.match(line):
            continue
        if '"' not in line and "#" not in line:
            line, gammas = gamma_aside(line)
            sheet.gammas += ((number, gamma) for gamma in gammas)
            yield from ((number, part) for part in _NEXT_LABEL.split(line.lstrip(":, ")) if part)
        else:
            yield number, line


def _unwrapped(line: str) -> str:
    """`"A,0"` is one cell of a CSV, and `$A, 0$` and `$s_1$, 0` are LaTeX. A quoted name keeps its signs."""
    line = cell[1] if (cell := _WHOLE_CELL.fullmatch(line)) else line
    return (line if '"' in line else _MATHS.sub(r"\1", line)).strip("$`")


def _take_settings(line: str, number: int, sheet: Sheet) -> bool:
    """Whether the line states γ, α or both. α belongs to a method, so it is only pointed out."""
    if (gamma := stated_gamma(line, needs_sign="," in line or "\t" in line)) is not None:
        sheet.gammas.append((number, gamma))
        return True
    if len(line) > 200 or not ("=" in line or ":" in line):
        return False
    cuts = _BETWEEN_SETTINGS.finditer(line)
    for parts in ([line], *([line[: cut.start()], line[cut.end() :]] for cut in cuts)):
        gammas = [gamma for part in parts if (gamma := stated_gamma(part)) is not None]
        alphas = [alpha[1] for part in parts if (alpha := _ALPHA.fullmatch(part))]
        if len(gammas) + len(alphas) == len(parts):
            sheet.gammas += ((number, gamma) for gamma in gammas)
            if len(sheet.notes) < 3:
                sheet.notes += (
                    f"Line {number}: α is not read from the episodes. Check that it is set to {alpha}."
                    for alpha in alphas
                )
            return True
    return False


def _is_a_sentence(line: str) -> bool:
    """It starts with four words, where an episode would have had a reward."""
    return line[-1:] in ".?" and bool(_SENTENCE.fullmatch(line))


def _take_marks(line: str, passage: _Passage) -> str:
    """Note the marks at either end of a line, and give the rest."""
    if repeat := _LEADING_REPEAT.match(line):
        passage.repeats, line = int(repeat[1]), line[repeat.end() :]
    if _UNMARKED.search(line[-12:]):
        return line
    for _ in range(3):
        rest = line.rstrip(",; \t")
        tail = max(0, len(rest) - 30)
        if mark := _REPEAT.search(rest, tail) or ("," in rest and _BARE_REPEAT.search(rest, tail)):
            passage.repeats = int(next(filter(None, mark.groups())))
        elif mark := _CUT_OFF.search(rest, tail):
            passage.cut_off = True
        elif mark := _ENDED.search(rest, tail):
            passage.ended = True
        else:
            break
        line = _LAST_ARROW.sub("", rest[: mark.start()].rstrip(",; \t")).rstrip()
    return line.removesuffix(".")


def _field(text: str, line: int, literal: bool = False) -> Field:
    item = Field(text)
    item.line, item.literal, item.dangles = line, literal, False
    return item


def _is_gap(node: Node) -> bool:
    return isinstance(node, Field) and node == ";" and not node.literal


def _parse(line: str, number: int, open_groups: list[list[Node]], reading: Reading) -> None:
    """Add the items of a line to the innermost open bracket."""
    line = _without_shafts(_with_decimal_points(line, number, reading), number, reading)
    if "\t" in line and "," in _BRACKETED.sub("", line):
        line = _LONE_TABS.sub(";", line)  # among commas, a tab may start another column of episodes
    tokens = [(str(match.lastgroup), match[match.lastgroup or 0].strip()) for match in _TOKEN.finditer(line)]
    kinds = {kind for kind, _ in tokens}
    punctuated = bool(kinds & {"comma", "arrow", "gap"})
    words = [_ROLE.sub("", text, 1) for kind, text in tokens if kind == "word"]
    rewards_apart = punctuated and any(number_in(word) is not None for word in words)
    semicolons_part_steps = bool(kinds & {"comma", "arrow"})
    previous = "open"
    for kind, text in [*tokens, ("end", "")]:
        group = open_groups[-1]
        if kind in ("close", "end") and previous == "comma" and group and isinstance(group[-1], Field):
            group[-1].dangles = True
        if kind == "open":
            if len(open_groups) > MAX_NESTING:
                raise InputError(f"Line {number}: brackets are nested over {MAX_NESTING} deep.")
            inner: list[Node] = []
            group.append(inner)
            open_groups.append(inner)
        elif kind == "close":
            if len(open_groups) == 1:
                raise InputError(f"Line {number}: the bracket {quoted(text)} was never opened.")
            open_groups.pop()
        elif kind == "quoted":
            group.append(
                _field(text[1:-1].replace('""', '"') if text[0] == '"' else text[1:-1], number, True)
            )
        elif kind == "word":
            group += (_field(piece, number) for piece in _pieces(text, rewards_apart, "comma" in kinds))
        elif kind == "gap" and semicolons_part_steps and len(open_groups) == 1:
            group.append(_field(";", number))
        elif kind == previous and kind in ("comma", "gap") and text:
            group.append(_field("", number))
        previous = kind


def _pieces(word: str, rewards_apart: bool, has_commas: bool) -> list[str]:
    """What stands between two separators: one item, or several, as in `A 0` and `A+3`."""
    word = re.sub(r"(?<!\s)\s*+=\s*+", "=", word) if "=" in word else word
    if rewards_apart:
        word = word[role.end() :] if (role := _ROLE.match(word)) else word
        if has_commas and number_in(word) is None and (pair := _REWARD_THEN_NAME.fullmatch(word)):
            return [pair[1], ";", pair[2]]
        return [word] if word else []
    pieces: list[str] = []
    for piece in re.sub(rf"([+{_MINUS}]) (?=[\d.])", r"\1", word).split():
        piece = piece[role.end() :] if (role := _ROLE.match(piece)) else piece
        joined = len(piece) < 200 and number_in(piece) is None and "=" not in piece
        pieces += pair.groups() if joined and (pair := _NAME_THEN_REWARD.fullmatch(piece)) else [piece]
    return [piece for piece in pieces if piece]


def _with_decimal_points(line: str, number: int, reading: Reading) -> str:
    """`A;0,5;B;1` has decimal commas."""
    if "," not in line or not (";" in line or "\t" in line):
        return line
    pointed = _DECIMAL_COMMA.sub(r"\1.\2", line)
    if "," in re.sub(r'"[^"]*+"', "", pointed):
        return line
    if pointed != line and line.count(",") > len(re.findall(r"[;\t]", line.rstrip(";\t"))):
        question = f"Line {number}: in {quoted(line)}, what does a comma mean?"
        if ask(question, ("decimal-comma", "separating-comma"), reading) == "separating-comma":
            return line
    return pointed


def _without_shafts(line: str, number: int, reading: Reading) -> str:
    """`A --2--> B` and `A -(2)-> B` write the reward on the arrow."""

    def gap(shaft: re.Match[str]) -> str:
        following = line[shaft.end() : shaft.end() + 2]
        if (
            shaft[2] is None
            or following[0] in "+−"
            or following == "0-"
            or len(shaft[1]) == len(shaft[2]) > 1
        ):
            return " → "
        if len(shaft[1]) > len(shaft[2]):
            return " → -"
        arrow = quoted(line[shaft.start() : shaft.end() + 50])
        question = f"Line {number}: in {arrow}, is the first dash a minus sign?"
        return " → " if ask(question, ("arrow-dash", "minus-dash"), reading) == "arrow-dash" else " → -"

    return _SHAFT.sub(gap, line) if "->" in line and '"' not in line else line


def _all_integers(node: Node) -> bool:
    if not isinstance(node, list) or len(node) < 2:
        return False
    return all(isinstance(item, Field) and _INTEGER.fullmatch(item) for item in node)


def _has_coordinates(group: list[Node]) -> bool:
    """Whether something like (1, 2) stands beside a reward, and so is the name of a state."""
    beside_reward = any(isinstance(n, Field) and not n.literal and number_in(n) is not None for n in group)
    inner = (node for node in group if isinstance(node, list))
    return any((beside_reward and _all_integers(node)) or _has_coordinates(node) for node in inner)


def _has_numeric_tuples(group: list[Node]) -> bool:
    side_by_side = any(_all_integers(a) and _all_integers(b) for a, b in pairwise(group))
    return side_by_side or any(_has_numeric_tuples(node) for node in group if isinstance(node, list))


def _name_coordinates(group: list[Node]) -> None:
    for position, node in enumerate(group):
        if isinstance(node, list) and _all_integers(node):
            items = _flat(node)
            group[position] = _field(f"({','.join(items)})", items[0].line, True)
        elif isinstance(node, list):
            _name_coordinates(node)


def _flat(node: Node) -> list[Field]:
    if isinstance(node, Field):
        return [] if _is_gap(node) else [node]
    return [item for child in node for item in _flat(child)]


def _episodes(passage: _Passage, reading: Reading) -> list[Written]:
    rows = [row for row in passage.rows if row]
    if len(rows) > 1 and any(isinstance(node, list) and len(node) > 1 for row in rows for node in row):
        rows = [[node for row in rows for node in row]]
    return [_written(group) for group in _split(list(rows), passage, reading) if _flat(group)]


def _split(group: list[Node], passage: _Passage, reading: Reading) -> list[list[Node]]:
    """One group an episode."""
    while len(group) == 1 and isinstance(group[0], list):
        group = group[0]
    lists = [node for node in group if isinstance(node, list)]
    bracketed = len(lists) == sum(not _is_gap(node) for node in group)
    if bracketed and any(isinstance(item, list) and len(item) > 1 for node in lists for item in node):
        return [episode for node in lists for episode in _split(node, passage, reading)]
    parts: list[list[Node]] = [[]]
    for node in group:
        if _is_gap(node):
            parts.append([])
        else:
            parts[-1].append(node)
    parts = [part for part in parts if part]
    sizes = {len(node) for node in lists}
    if bracketed and len(parts) == 1 and len(sizes) > 1 and min(sizes) > 1 and max(sizes) > 3:
        parts = lists
    if len(parts) < 2:
        return parts
    first, second = (quoted(",".join(_flat(part))) for part in parts[:2])
    question = f"Line {passage.line}: are {first} and {second} parts of one episode, or separate episodes?"
    if passage.labelled or ask(question, ("steps", "episodes"), reading) == "steps":
        return [list(parts)]
    return parts


def _written(group: list[Node]) -> Written:
    items = _flat(group)
    written = Written(items[0].line, [])
    chances: tuple[list[str], list[str]] = [], []
    for item in items:
        if chance := _chance_in(item):
            chances[chance[1] is None].append(chance[2])
        else:
            written.fields.append(item)
    written.target_probs, written.behaviour_probs = map(tuple, chances)
    while written.fields and not written.fields[-1]:
        written.fields.pop()
    written.dangles = items[-1].dangles
    sizes = [sum(not _chance_in(item) for item in _flat(node)) for node in group]
    if len(sizes) > 1 and sizes[0] > 1 and len(set(sizes[:-1])) == 1:
        written.width = sizes[0] if sizes[-1] in (1, sizes[0]) and sizes[0] <= 4 else None
    return written


def _chance_in(item: Field) -> re.Match[str] | None:
    return None if item.literal else _CHANCE.fullmatch(item)
