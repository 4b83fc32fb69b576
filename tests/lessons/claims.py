"""Running a demonstration to check a lesson's claims.

Expected values are worked by hand or published. Statistical checks allow Z standard errors.
"""

from functools import cache

import numpy as np
import pytest

from mcpe_engine.lessons.course import course, opening
from mcpe_engine.lessons.demos import DEMONSTRATIONS

Z = 4
WALK = dict(zip("ABCDE", np.arange(1, 6) / 6, strict=True))


@cache
def result(name, position=None):
    demonstration = DEMONSTRATIONS[name]
    return demonstration.run(demonstration.start if position is None else position)


def facts(name, position=None):
    return result(name, position).facts


def everywhere(name):
    return pytest.mark.parametrize("at", DEMONSTRATIONS[name].positions)


def series(name, position, label, figure=0):
    return next(
        each for each in result(name, position).figures[figure].series if each.label.startswith(label)
    )


def right_choice(name):
    part = next(part for lesson in course().values() for part in lesson.parts if part.key == name)
    return opening(part, result(name), "cs234").choices[part.prediction.right].replace("\u00a0", " ")
