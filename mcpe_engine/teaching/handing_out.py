"""A handout as a link or a file."""

from mcpe_engine.errors import InputError
from mcpe_engine.scenes import links
from mcpe_engine.teaching.assignment import Assignment, Handout
from mcpe_engine.teaching.identity import slug
from mcpe_engine.teaching.variants import Variants

PARAMETER = "assignment"
_TRIAL_STUDENTS = 20


def checked_handout(assignment: Assignment) -> Handout:
    handout = assignment.handout()
    Variants(handout).check(_TRIAL_STUDENTS)
    if len(links.to_file(handout)) > links.MAX_UNPACKED_BYTES // 2:
        raise InputError("This assignment is too large to hand out. Use smaller worlds, or fewer.")
    return handout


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
