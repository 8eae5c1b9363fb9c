"""The learner's terminal, which knows nothing of the server's PATH or variables."""

import os
import re
import shlex
import shutil
import subprocess
from functools import cache
from pathlib import Path

import pytest

# Legal in a name on every system, and special to at least one shell.
AWKWARD_NAME = "王 小明's $HOME & (日语) %OS% ‘一’“二”!"


def advised(message):
    """The first command that a message gives between backticks."""
    return re.search("`(.+?)`", message)[1]


def backup_named_in(message):
    """The file that the advised `restore` would restore."""
    argument = advised(message).rpartition(" restore ")[2]
    if os.name == "nt":
        return Path(argument.strip("\"'"))
    [name] = shlex.split(argument)
    return Path(name)


@cache
def has_powershell():
    """Wine has a program of that name which does nothing."""
    if not shutil.which("powershell"):
        return False
    return subprocess.run("powershell -NoProfile -Command exit 42", shell=True, capture_output=True).returncode == 42


def type_in(line, folder, **variables):
    """Run a line in sh or cmd, and return what it printed. It has to succeed."""
    if line.startswith("powershell ") and not has_powershell():
        pytest.skip("no PowerShell")
    environment = {name: value for name, value in os.environ.items() if not name.startswith("JAPANESE_LEARNING_MCP")}
    if os.name != "nt":
        environment["PATH"] = os.defpath
    environment |= {"PYTHONIOENCODING": "utf-8", **variables}
    done = subprocess.run(
        line, shell=True, cwd=folder, env=environment, capture_output=True, encoding="utf-8", errors="replace"
    )
    assert done.returncode == 0, f"{line}\n{done.stdout}\n{done.stderr}"
    return done.stdout
