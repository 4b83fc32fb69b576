"""A handout as a link or a file."""

from mcpe_engine.errors import InputError
from mcpe_engine.scenes import links
from mcpe_engine.teaching.assignment import Assignment, Handout
from mcpe_engine.teaching.identity import slug
from mcpe_engine.teaching.maths import faults
from mcpe_engine.teaching.variants import Variants

PARAMETER = "assignment"
_TRIAL_STUDENTS = 20


def checked_handout(assignment: Assignment) -> Handout:
    handout = assignment.handout()
    Variants(handout).check(_TRIAL_STUDENTS)
    if len(links.to_file(handout)) > links.MAX_UNPACKED_BYTES // 2:
        raise InputError("This assignment is too large to hand out. Use smaller worlds, or fewer.")
    return handout


def maths_notes(assignment: Assignment) -> list[str]:
    """What looks like a formula, but will not be typeset."""
    notes = [f"Instructions: {fault}" for fault in faults(assignment.instructions)]
    for number, item in enumerate(assignment.questions, 1):
        texts = [getattr(item, name, "") for name in ("intro", "ask", "solution")]
        for text in (*texts, *getattr(item, "choices", ())):
            notes += [f"Question {number}: {fault}" for fault in faults(text)]
    return list(dict.fromkeys(notes))


def handout_link(handout: Handout, practice_page: str) -> str | None:
    """None if it would be too long to be safe in a course system."""
    link = f"{practice_page}?{PARAMETER}={links.encode(handout)}"
    return link if len(link) <= links.MAX_LINK_CHARACTERS else None


def handout_file_name(handout: Handout) -> str:
    return f"{slug(handout.title)}-handout.json"


def read_handout(content: bytes) -> Handout:
    if b'"handout"' not in content:
        raise InputError("This is not a handout. Open the file whose name ends in -handout.json.")
    return links.from_file(Handout, content, "this handout")
