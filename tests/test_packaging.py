"""Installed outside the checkout, the app runs from any folder."""

import asyncio
import os
import shutil
import subprocess
import sys
import sysconfig
import tomllib
import venv
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from typing import get_args

import pytest

from benchmarks.visitor import Visitor
from mcpe_engine.scenes.scene import PageName
from tests.browser.serving import ROOT, Server

OFFLINE = ["--quiet", "--no-deps", "--no-index", "--no-build-isolation", "--disable-pip-version-check"]


def run(*command, folder):
    done = subprocess.run(command, cwd=folder, capture_output=True, text=True)
    assert done.returncode == 0, done.stdout + done.stderr
    return done.stdout.strip()


@pytest.fixture
def source(tmp_path):
    left_out = shutil.ignore_patterns(".git", ".venv", ".*cache", "__pycache__", "node_modules", "tests")
    return shutil.copytree(ROOT, tmp_path / "source", ignore=left_out)


@pytest.fixture
def python(tmp_path):
    """A new environment that borrows this one's libraries, but not its link to the checkout."""
    venv.create(tmp_path / "environment", symlinks=os.name != "nt")
    python = tmp_path / "environment" / ("Scripts/python.exe" if os.name == "nt" else "bin/python")
    libraries = run(python, "-c", "import sysconfig; print(sysconfig.get_path('purelib'))", folder=tmp_path)
    (Path(libraries) / "borrowed.pth").write_text(sysconfig.get_path("purelib"))
    return python


def built_wheel(source, python):
    run(python, "-m", "pip", "wheel", *OFFLINE, "--wheel-dir", source.parent, source, folder=source.parent)
    return next(source.parent.glob("*.whl"))


def git_address(source, _):
    if shutil.which("git") is None:
        pytest.skip("git is not installed")
    identity = ["-c", "user.name=s001", "-c", "user.email=s001@example.invalid", "-c", "commit.gpgsign=false"]
    for arguments in (["init"], ["add", "."], [*identity, "commit", "-m", "Release"]):
        run("git", *arguments, folder=source)
    return f"git+{source.as_uri()}"


async def visit_every_page(port):
    for page in get_args(PageName):
        visitor = Visitor(port)
        await visitor.open("" if page == "home" else page)
        await visitor.close()
        assert visitor.errors == [], page
        assert "mcpe-share" in visitor.widgets


@pytest.mark.parametrize("package", [built_wheel, git_address])
def test_mcpe_app_runs_from_any_folder(package, source, python, tmp_path):
    run(
        python,
        "-m",
        "pip",
        "install",
        *OFFLINE,
        "--ignore-installed",
        package(source, python),
        folder=tmp_path,
    )
    source.rename(tmp_path / "gone")
    elsewhere = tmp_path / "my course"
    elsewhere.mkdir()
    installed = run(python, "-c", "import mcpe_engine; print(mcpe_engine.__path__[0])", folder=elsewhere)
    assert Path(installed).resolve().is_relative_to((tmp_path / "environment").resolve())
    assert tomllib.loads((Path(installed) / "web/.streamlit/config.toml").read_text())["server"]

    command = [python.parent / "mcpe", "app", "--headless"]
    with Server(tmp_path / "log.txt", command=command, port_option="--port", folder=elsewhere) as server:
        # Once a browser test has run, Playwright's event loop holds this thread.
        ThreadPoolExecutor(1).submit(asyncio.run, visit_every_page(server.port)).result()
    assert "Traceback" not in server.log.read_text()


def test_run_py_explains_itself_and_installs_nothing_unasked(tmp_path):
    done = subprocess.run(
        [sys.executable, shutil.copy(ROOT / "run.py", tmp_path)], capture_output=True, text=True
    )
    assert done.returncode == 1
    assert "python run.py app" in done.stderr
    assert not (tmp_path / ".venv").exists()
