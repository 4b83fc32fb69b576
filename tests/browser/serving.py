"""The real app on a free loopback port, and the Chromium that drives it."""

import os
import shutil
import socket
import subprocess
import sys
import time
from pathlib import Path

ROOT = Path(__file__).parents[2]
STREAMLIT_RUN = (sys.executable, "-m", "streamlit", "run", "app.py", "--server.headless=true")


def free_port():
    with socket.socket() as probe:
        probe.bind(("127.0.0.1", 0))
        return probe.getsockname()[1]


def wait_until_listening(port, process):
    deadline = time.monotonic() + 120
    while time.monotonic() < deadline and process.poll() is None:
        with socket.socket() as probe:
            if probe.connect_ex(("127.0.0.1", port)) == 0:
                return True
        time.sleep(0.1)
    return False


class Server:
    def __init__(self, log, *options, command=STREAMLIT_RUN, port_option="--server.port", folder=ROOT):
        self.port = free_port()
        self.url = f"http://127.0.0.1:{self.port}"
        self.log = Path(log)
        self._command = [*command, f"{port_option}={self.port}", *options]
        self._folder = folder

    def start(self):
        with self.log.open("a") as log:
            self.process = subprocess.Popen(self._command, cwd=self._folder, stdout=log, stderr=log)
        if wait_until_listening(self.port, self.process):
            return self
        self.stop()
        raise RuntimeError(f"The server did not start:\n{self.log.read_text()}")

    def stop(self):
        self.process.kill()
        self.process.wait()

    def __enter__(self):
        return self.start()

    def __exit__(self, *_):
        self.stop()


def find_chromium(playwright):
    """MCPE_CHROMIUM, else one on the PATH, else Playwright's own; None if there is none."""
    names = [os.environ.get("MCPE_CHROMIUM"), "chromium", "chromium-browser", "google-chrome"]
    found = (shutil.which(name) for name in [*names, playwright.chromium.executable_path] if name)
    return next(filter(None, found), None)


def settle(page):
    """Wait until the page has loaded its stored work and no script is running."""
    page.locator(".st-key-mcpe-toolbar").wait_for(state="attached")
    page.locator('[data-testid="stApp"][data-test-script-state="notRunning"]').wait_for(state="attached")
