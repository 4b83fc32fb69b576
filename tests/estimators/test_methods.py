import pytest
from hypothesis import given
from hypothesis import strategies as st

from mcpe_engine import InputError, estimate, load_problem
from mcpe_engine.episodes.reading import parse_episodes
from mcpe_engine.estimators.catalogue import CATALOGUE
from mcpe_engine.estimators.methods import parse_method


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("td", "Did you mean td0"),
        ("td0:alfa=1", "no parameter 'alfa'"),
        ("td0:0.1", "key=value"),
        ("td0:alpha=1.5", "between 0 and 1"),
        ("td0:alpha=2/n", "between 0 and 1"),
        ("td0:alpha=nan", "schedule such as"),
        ("td0:alpha=0.1,alpha=0.2", "twice"),
        ("n-step:n=0", "whole number from 1"),
        ("td-lambda:trace=dutch", "accumulating or replacing"),
        ("batch-td:replay=summed,alpha=1/n", "constant alpha"),
    ],
)
def test_a_bad_method_names_its_fault(text, cause):
    with pytest.raises(InputError, match=cause):
        parse_method(text)


def test_case_and_spaces_do_not_matter():
    assert parse_method(" TD0: Alpha = 1/N(s) ").values == parse_method("td0:alpha=1/n").values


@given(
    st.sampled_from(list(CATALOGUE)),
    st.sampled_from(["alpha", "n", "initial", "sweeps"]),
    st.text("0129/n()+-^.e,=", max_size=12),
)
def test_any_text_is_a_method_or_a_clear_error(name, key, value):
    try:
        method = parse_method(f"{name}:{key}={value}")
    except InputError as error:
        assert str(error)
    else:
        assert method.label.startswith(CATALOGUE[name].title)
        assert 0 <= method.settings(1).alpha_power <= 1


@pytest.mark.parametrize(
    ("method", "options", "cause"),
    [
        ("dp", {}, "takes a problem"),
        ("weighted-is", {}, "behaviour_prob"),
        ("td0", {"gamma": 1.5}, "between 0 and 1"),
        ("td0", {"gamma": float("nan")}, "between 0 and 1"),
        ("td0", {"initial": {"Z": 1}}, "no such state"),
    ],
)
def test_estimate_names_what_is_wrong(method, options, cause):
    with pytest.raises(InputError, match=cause):
        estimate(parse_episodes("A,1"), method, **options)


def test_a_sampling_method_is_not_given_a_problem():
    with pytest.raises(InputError, match="learns from episodes"):
        estimate(load_problem("loop"), "td0")
