"""Install MCPE Lab into .venv beside this file, then start it or test it. Needs only Python 3.11 or later.

python run.py app [options for `streamlit run`]
python run.py test [options for pytest]
"""

import hashlib
import os
import subprocess
import sys
import venv
from pathlib import Path

ROOT = Path(__file__).resolve().parent
ENVIRONMENT = ROOT / ".venv"
PYTHON = ENVIRONMENT / ("Scripts/python.exe" if os.name == "nt" else "bin/python")
JOBS = {"app": (".", ["streamlit", "run", "app.py"]), "test": (".[test]", ["pytest"])}


def create_environment() -> None:
    print(f"Creating {ENVIRONMENT}", flush=True)
    venv.create(ENVIRONMENT, clear=True, symlinks=os.name != "nt")


def pip_command() -> list:
    """Debian and Ubuntu ship Python without ensurepip; there, the system's pip can fill the environment."""
    own = [PYTHON, "-m", "pip"]
    if succeeds([*own, "--version"]) or succeeds([PYTHON, "-m", "ensurepip", "--default-pip"]):
        return own
    borrowed = [sys.executable, "-m", "pip", "--python", PYTHON]
    if succeeds([*borrowed, "--version"]):
        return borrowed
    sys.exit("This Python has no pip. On Debian or Ubuntu, run `sudo apt install python3-venv` first.")


def succeeds(command: list) -> bool:
    return subprocess.run(command, capture_output=True).returncode == 0


def install(job: str) -> None:
    """Does nothing, and so needs no network, once this job's requirements are in place."""
    lists = b"".join((ROOT / name).read_bytes() for name in ("requirements.txt", "pyproject.toml"))
    done = ENVIRONMENT / f"installed-{job}-{hashlib.sha256(lists + bytes(ROOT)).hexdigest()[:12]}"
    if not PYTHON.exists():
        create_environment()
    elif done.exists():
        return
    print("Installing. The first time, this takes a few minutes.", flush=True)
    if subprocess.call([*pip_command(), "install", "--quiet", "--editable", JOBS[job][0]], cwd=ROOT):
        sys.exit("The installation failed: see pip's message above. Run this command again to retry.")
    done.touch()


def main(arguments: list) -> int:
    if sys.version_info < (3, 11):  # noqa: UP036
        sys.exit(f"MCPE Lab needs Python 3.11 or later; this is {sys.version.split()[0]}.")
    if not arguments or arguments[0] not in JOBS:
        sys.exit(__doc__)
    job, *options = arguments
    install(job)
    command = [str(PYTHON), "-m", *JOBS[job][1], *options]
    os.chdir(ROOT)
    if os.name != "nt":
        # Taking this process's place lets Ctrl+C and a service manager's signals reach the server.
        os.execv(PYTHON, command)
    return subprocess.call(command)


if __name__ == "__main__":
    try:
        sys.exit(main(sys.argv[1:]))
    except KeyboardInterrupt:
        sys.exit(130)
