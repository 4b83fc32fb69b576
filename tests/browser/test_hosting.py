"""examples/nginx.conf for real: two replicas behind nginx, under a sub-path, on loopback."""

import shutil
import subprocess
import sys

import pytest
from playwright.sync_api import expect

from tests.browser.serving import ROOT, Server, free_port, settle, wait_until_listening

MCPE_APP = (sys.executable, "-m", "mcpe_engine", "app", "--headless")
TEMPORARY_FILES = ("client_body", "proxy", "fastcgi", "uwsgi", "scgi")


@pytest.fixture
def site(browser, tmp_path, monkeypatch):
    nginx = shutil.which("nginx") or shutil.which("/usr/sbin/nginx") or pytest.skip("nginx is not installed")
    monkeypatch.setenv("STREAMLIT_SERVER_BASE_URL_PATH", "rl")
    monkeypatch.setenv("STREAMLIT_SERVER_COOKIE_SECRET", "the same on every replica")
    replicas = [Server(tmp_path / f"{name}.txt", command=MCPE_APP, port_option="--port") for name in "ab"]
    with replicas[0], replicas[1]:
        port = free_port()
        example = (ROOT / "examples/nginx.conf").read_text()
        for written, actual in {8080: port, 8501: replicas[0].port, 8502: replicas[1].port}.items():
            example = example.replace(f":{written};", f":{actual};")
        example = example.replace("proxy_pass", "add_header X-Replica $upstream_addr; proxy_pass")
        folders = "".join(f"{kind}_temp_path {kind};" for kind in TEMPORARY_FILES)
        (tmp_path / "nginx.conf").write_text(
            "daemon off; master_process off; pid nginx.pid; events {}\n"
            f"http {{ access_log off; {folders}\n{example} }}"
        )
        with subprocess.Popen([nginx, "-p", tmp_path, "-c", "nginx.conf", "-e", "error.txt"]) as proxy:
            try:
                assert wait_until_listening(port, proxy), (tmp_path / "error.txt").read_text()
                yield f"http://127.0.0.1:{port}/rl/", {f"127.0.0.1:{one.port}": one for one in replicas}
            finally:
                proxy.kill()


def user_of(replica, url, new_page):
    """Each new cookie lands on either replica, so 40 tries miss one with chance 2^-40."""
    page = new_page()
    for _ in range(40):
        page.context.clear_cookies()
        if page.request.get(f"{url}_stcore/health").headers["x-replica"] == replica:
            return page
    pytest.fail("Every user went to the same replica.")


def test_links_files_and_a_replica_that_stops(site, new_page):
    url, replicas = site
    lecturer, student = (user_of(replica, url, new_page) for replica in replicas)
    lecturer.goto(f"{url}build")
    lecturer.locator(".st-key-mcpe-world button:visible").click()
    lecturer.get_by_role("dialog").get_by_role("button", name="Cliff walk").click()
    expect(lecturer.locator(".st-key-mcpe-world")).to_contain_text("Cliff walk")
    settle(lecturer)
    lecturer.get_by_role("button", name="Share").click()
    link = lecturer.get_by_role("textbox", name="Link").input_value()
    assert link.startswith(f"{url}build?scene=")
    with lecturer.expect_download() as download:
        lecturer.get_by_role("button", name="Save as a file").click()

    student.goto(url)
    student.get_by_role("button", name="Share").click()
    student.get_by_role("dialog").get_by_text("Open a file").click()
    student.locator("[class*=st-key-scene-file] input[type=file]").set_input_files(download.value.path())
    expect(student).to_have_url(f"{url}build")
    expect(student.locator(".st-key-mcpe-world")).to_contain_text("Cliff walk")

    session = lecturer.evaluate("window.mcpeStorage.id")
    next(iter(replicas.values())).stop()
    lecturer.wait_for_function("old => window.mcpeStorage.id !== old", arg=session)
    settle(lecturer)
    expect(lecturer.locator(".st-key-mcpe-world")).to_contain_text("Cliff walk")

    latecomer = new_page()
    latecomer.goto(link)
    expect(latecomer.locator(".st-key-mcpe-world")).to_contain_text("Cliff walk")
