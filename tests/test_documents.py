import contextlib
import json

import pytest
from hypothesis import example, given
from hypothesis import strategies as st

from mcpe_engine.documents import MAX_CHARACTERS, dump_document, load_document, read_text
from mcpe_engine.errors import InputError

DATA = st.recursive(
    st.none() | st.booleans() | st.integers() | st.floats(allow_nan=False, allow_infinity=False) | st.text(),
    lambda inner: st.lists(inner, max_size=4) | st.dictionaries(st.text(), inner, max_size=4),
    max_leaves=12,
)


def test_plain_values_are_typed_as_in_yaml_1_2():
    text = "a: [No, on, 1:30, 1e3, 010, true, ~, 2027-01-02, td0:alpha=0.1]\n007: x"
    values = ["No", "on", "1:30", 1000.0, 10, True, None, "2027-01-02", "td0:alpha=0.1"]
    assert load_document(text) == {"a": values, "007": "x"}
    assert load_document("[007, 1.50, true]", as_text=True) == ["007", "1.50", "true"]


def test_aliases_merges_and_json_with_tabs():
    assert load_document("a: &x {p: 1, q: 2}\nb: {<<: *x, q: 3}")["b"] == {"p": 1, "q": 3}
    assert load_document(json.dumps({"a": [1, "é😀"]}, indent="\t")) == {"a": [1, "é😀"]}


@given(DATA | st.sampled_from(["09", "1e3", "-.5", "null", "No"]))
@example({"a": "1,\xa02\n\xa0b", "\xa0": None})
def test_what_is_written_reads_back(data):
    assert load_document(dump_document(data)) == data


@given(st.text("ab1:-[]{},&*!|>'\"#?%\n\t \0"))
def test_any_text_gives_data_or_a_message(text):
    with contextlib.suppress(InputError):
        json.dumps(load_document(text))


def doubling_aliases():
    return "k0: &k0 [x, x]\n" + "".join(f"k{n + 1}: &k{n + 1} [*k{n}, *k{n}]\n" for n in range(60))


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        pytest.param(doubling_aliases(), "counting aliases|too deep", id="aliases"),
        pytest.param("[" * 21 + "]" * 21, "too deep", id="nesting"),
        pytest.param("[" * 100_000, "nesting", id="endless nesting"),
        pytest.param("x" * (MAX_CHARACTERS + 1), "too large", id="size"),
        ("a: &a [*a]", "refers to nothing"),
        ("a: 1\na: 2", "Line 2: 'a' is given twice"),
        ("a: 1\n---\na: 2", "second document"),
        ("a:\n\tb: 1", "Line 2 is not valid YAML"),
    ],
)
def test_refusals_name_their_cause(text, cause):
    with pytest.raises(InputError, match=cause):
        load_document(text)


def test_reading_files(tmp_path):
    assert read_text("é".encode("utf-8-sig")) == "é"
    with pytest.raises(InputError, match="UTF-8"):
        read_text("é".encode("utf-16"))
    with pytest.raises(InputError, match="Cannot read"):
        read_text(tmp_path / "missing.yaml")
