"""A small assignment whose answers are worked out by hand, and ways to hand it in."""

from datetime import UTC, datetime

from mcpe_engine.teaching.assignment import parse_assignment
from mcpe_engine.teaching.gradebook import Gradebook
from mcpe_engine.teaching.inbox import read_uploads
from mcpe_engine.teaching.results import ClassResults
from mcpe_engine.teaching.scoring import score
from mcpe_engine.teaching.submission import submit
from mcpe_engine.teaching.variants import Variants

TEXT = """\
title: Week 3
seed: 7
questions:
  - {kind: first-visit, episodes: "A,1,B,2,A,4", points: 6}
  - {ask: Which bootstraps?, choices: [MC, TD, Neither], answer: B, solution: ZEBRA, points: 1}
  - {ask: Why?, solution: OKAPI, points: 3}
"""
ASSIGNMENT = parse_assignment(TEXT)
MATHS = parse_assignment(r"""
title: Maths
instructions: It costs $5 or $2.
questions:
  - kind: returns
    world:
      start: $s$
      terminal: [E]
      transitions: [{from: $s$, to: B, reward: 1}, {from: B, to: E, reward: 2}]
    intro: |
      Recall $G_t$ and
      $$\mathbb{E}[G_{t+1}] < γ$$
  - {ask: Which is a return?, choices: [$G_t$, $V$], answer: A, solution: It is $G_t$.}
  - ask: Is $![x](http://example.org/x)$$a$ or $\text{<img src=//example.org/x>}$ a *picture*?
""")
# The returns are 7, 6 and 4, so A has 7 from its first visit and 7 + 4 from both.
RIGHT = {"N(A)": "1", "G(A)": "7", "V(A)": "7", "N(B)": "1", "G(B)": "6", "V(B)": "6"}
EVERY_VISIT = RIGHT | {"N(A)": "2", "G(A)": "11", "V(A)": "5,5"}

CANVAS = (
    "Student,ID,SIS User ID,SIS Login ID,Section,Week 2 (76),Week 3 (77),Current Score\r\n"
    ",,,,,,Manual Posting,\r\n"
    "    Points Possible,,,,,5.00,10.00,(read only)\r\n"
    '"Student, One",501,s001,u1,RL,4.00,,80.00\r\n'
    '"Student, Twö",502,s002,u2,RL,-1.00,,20.00\r\n'
    '"Student, Three",503,s003,u3,RL,EX,,\r\n'
    '"Student, Test",599,,abc123,RL,,,\r\n'
)
MOODLE = (
    '"First name","Last name","ID number",Institution,Department,"Email address",'
    '"Assignment: Week 3 (Real)","Course total (Real)","Last downloaded from this course"\n'
    "Student,One,001,,,u1@example.edu,-,-,1700000000\n"
    "Student,Two,002,,,u2@example.edu,-,-,1700000000\n"
)


def handed_in(student, table=RIGHT, choice="TD", written="", assignment=ASSIGNMENT, hour=9):
    variants = Variants(assignment.handout())
    typed = {}
    for name, question in zip(variants.ids, variants.questions(student), strict=True):
        given = table | {"Choose one": choice, "Your answer": written}
        typed[name] = {blank: given.get(label, "") for blank, label in question.labels.items()}
    return submit(variants, student, typed, datetime(2030, 1, 1, hour, tzinfo=UTC)).text().encode()


def marked(files, gradebook=None, assignment=ASSIGNMENT, **options):
    book = gradebook and Gradebook(gradebook.encode())
    return ClassResults(score(assignment, read_uploads(files.items())), book, **options)


def totals(results):
    return {student.id: student.total for student in results.students}


def problems(results):
    return sorted((problem.kind, problem.student) for problem in results.problems)


def edited(old, new):
    assert old in TEXT
    return parse_assignment(TEXT.replace(old, new))
