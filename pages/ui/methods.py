"""A button that names a method, and opens to change it and its parameters, as the catalogue lists them."""

from collections.abc import Callable, Iterable, Mapping
from typing import Any

import streamlit as st

from mcpe_engine.errors import InputError
from mcpe_engine.estimators.catalogue import CATALOGUE
from mcpe_engine.estimators.methods import Method, parse_method
from mcpe_engine.estimators.parameters import Parameter
from pages.ui.text import plain, show_error

_CARRIED_OVER = ("alpha", "initial")


def method_picker(
    label: str,
    current: str | None,
    on_change: Callable[[Any], None],
    *,
    key: str,
    remove: str = "",
    prefix: str = "",
    names: Iterable[str] = CATALOGUE,
    hidden: Iterable[str] = (),
) -> None:
    """`on_change` gets the new method as text, already checked, in a callback.

    With `remove`, a button of that name gives it None. While `current` is None the picker shows `label`.
    `hidden` names parameters that the caller sets itself.
    """
    method, problem = None, st.session_state.pop(f"{key}.problem", None)
    try:
        method = None if current is None else parse_method(current)
    except InputError as error:
        problem = str(error)

    def change(make: Callable[[], Method]) -> None:
        try:
            on_change(make().text)
        except InputError as error:
            st.session_state[f"{key}.problem"] = str(error)

    name = current if method is None else method.entry.title if hidden else method.label
    shown = f"{prefix}{name}" if current else label
    with st.popover(plain(shown), key=key):
        st.session_state[f"{key}.name"] = method.name if method else None
        st.selectbox(
            label,
            list(dict.fromkeys([*names, *([method.name] if method else [])])),
            index=0 if method else None,
            format_func=lambda name: CATALOGUE[name].title,
            key=f"{key}.name",
            on_change=lambda: change(lambda: _switched(method, st.session_state[f"{key}.name"])),
            placeholder="Choose a method",
            width=300,
        )
        if method:
            st.caption(method.entry.summary, width=300)
            for parameter in method.used_parameters:
                if parameter.name not in hidden:
                    _parameter_field(method, parameter, f"{key}.{parameter.name}", change)
        if problem:
            show_error(problem)
        if remove and current:
            st.button(remove, key=f"{key}.remove", on_click=on_change, args=(None,), icon=":material/close:")


def _parameter_field(
    method: Method, parameter: Parameter, key: str, change: Callable[[Callable[[], Method]], None]
) -> None:
    def edited() -> Method:
        # A comma separates parameters, so here it can only be a decimal comma.
        text = st.session_state[key].replace(",", ".").strip() or parameter.default
        return _written(method.name, {**method.given, parameter.name: text})

    shared: dict[str, Any] = {"key": key, "help": parameter.help, "on_change": change, "args": (edited,)}
    if parameter.choices:
        st.session_state[key] = method.values[parameter.name]
        st.segmented_control(parameter.label, parameter.choices, required=True, **shared)
    else:
        st.session_state[key] = method.given.get(parameter.name, parameter.default)
        st.text_input(parameter.label, max_chars=24, autocomplete="off", width=300, **shared)


def _switched(old: Method | None, name: str | None) -> Method:
    if name is None:
        raise InputError("Choose a method.")
    takes = parse_method(name).parameters
    given = old.given if old else {}
    return _written(name, {key: given[key] for key in _CARRIED_OVER if key in given and key in takes})


def _written(name: str, given: Mapping[str, str]) -> Method:
    return parse_method(name).with_values(**given)
