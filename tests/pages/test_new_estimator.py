"""The contributor's guide is all that a new estimator needs."""

import runpy

import pytest

from mcpe_engine import estimate, load_problem, sample_episodes
from mcpe_engine.estimators.catalogue import CATALOGUE
from pages.ui.solve import work
from tests.test_docs import ROOT, blocks


@pytest.fixture(scope="module", autouse=True)
def _added(tmp_path_factory):
    guide = tmp_path_factory.mktemp("guide") / "guide.py"
    guide.write_text(blocks(ROOT / "docs/architecture.md", "python")[0], encoding="utf-8")
    runpy.run_path(str(guide))
    work._solve_small.cache_clear()  # it remembers the answers of the whole catalogue
    yield
    del CATALOGUE["lambda-return"]
    work._solve_small.cache_clear()


def test_it_is_monte_carlo_at_lambda_one():
    episodes = sample_episodes(load_problem("random-walk"), 5)
    added = estimate(episodes, "lambda-return:lambda=1", 0.9, fractions=True)
    assert added.values == estimate(episodes, "constant-alpha", 0.9, fractions=True).values


def everything_sent(app):
    return "".join(str(element.proto) for element in app.main if getattr(element, "proto", None))


@pytest.mark.parametrize(
    ("page", "scene", "shown"),
    [
        ("step", {"step": {"method": "lambda-return", "beside": "td0"}}, "moves toward its"),
        ("compare", {"compare": {"methods": ["lambda-return"], "view": "curves"}}, "Offline"),
        ("solve", {"solve": {"method": "lambda-return"}}, "moves toward a blend"),
    ],
)
def test_every_page_has_it(open_page, page, scene, shown):
    app = open_page(page, world="random-walk", **scene)
    assert not app.error
    assert shown in everything_sent(app)
