"""`mcpe app`, and the Streamlit settings that it relies on."""

import inspect
import socket
import tomllib
from pathlib import Path

import pytest
from streamlit import config, net_util
from streamlit.runtime.scriptrunner import script_runner
from streamlit.web.server import server_util
from typer.testing import CliRunner

from mcpe_engine.cli import cli
from pages.ui.shell.startup import forbid_address_lookups, send_without_delay

ROOT = Path(__file__).parents[2]


def flattened(table, prefix=""):
    for key, value in table.items():
        yield from flattened(value, f"{prefix}{key}.") if isinstance(value, dict) else [(prefix + key, value)]


SETTINGS = dict(flattened(tomllib.loads((ROOT / ".streamlit/config.toml").read_text())))


@pytest.fixture
def started(monkeypatch):
    def started(*options):
        calls = []
        monkeypatch.setattr("streamlit.web.cli.main", lambda arguments, **_: calls.append(arguments))
        assert CliRunner().invoke(cli, ["app", *options]).exit_code == 0
        return calls[0]

    return started


def test_the_app_listens_on_loopback_unless_asked(started):
    assert SETTINGS["server.address"] == "127.0.0.1"
    assert started()[:3] == ["run", str(ROOT / "app.py"), "--server.address=127.0.0.1"]
    assert started("--host", "0.0.0.0", "--port", "9000", "--headless")[2:] == [
        "--server.address=0.0.0.0",
        "--browser.serverAddress=localhost",
        "--server.port=9000",
        "--server.headless=true",
    ]


def test_an_address_that_cannot_be_used_is_named(monkeypatch):
    def refuse(*_, **__):
        raise OSError(99, "Cannot assign requested address")

    monkeypatch.setattr("streamlit.web.cli.main", refuse)
    error = CliRunner().invoke(cli, ["app", "--host", "lecture-pc"]).exception
    assert str(error).startswith("Cannot listen on lecture-pc: Cannot assign")


def test_streamlit_knows_every_setting():
    assert set(SETTINGS) <= set(config._config_options_template)


def test_the_hidden_setting_that_a_class_needs_still_controls_garbage_collection():
    assert SETTINGS["runner.postScriptGC"] is False
    assert 'if config.get_option("runner.postScriptGC"):' in inspect.getsource(script_runner)


def test_one_user_never_has_two_runs_at_once():
    assert SETTINGS["runner.fastReruns"] is False


def test_an_unknown_origin_is_refused_without_looking_up_an_address(monkeypatch):
    for name in ("get_external_ip", "get_internal_ip"):
        monkeypatch.setattr(net_util, name, lambda: pytest.fail("an address was looked up"))
    forbid_address_lookups()
    # Were these imported by name, neither this test's stand-ins nor the app's would be the ones called.
    assert "net_util.get_external_ip," in inspect.getsource(server_util.is_url_from_allowed_origins)
    assert not server_util.is_url_from_allowed_origins("http://elsewhere.invalid")


def test_connections_to_a_socket_opened_as_streamlit_does_send_without_delay():
    with socket.create_server(("127.0.0.1", 0)) as listener:
        send_without_delay()
        with socket.create_connection(listener.getsockname()), listener.accept()[0] as accepted:
            assert accepted.getsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY)
