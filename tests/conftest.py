import json
import webbrowser

import pytest
from hypothesis import settings
from playwright.sync_api import sync_playwright

from japanese_learning_mcp import clock as product_clock
from japanese_learning_mcp.cli.main import run
from japanese_learning_mcp.reports.pdf import find_browser
from support import Clock, Refused, discrepancies, tutor_on

settings.register_profile("seeded", derandomize=True, deadline=None, database=None)
settings.load_profile("seeded")

_CLIENT_FOLDERS = ("APPDATA", "LOCALAPPDATA", "XDG_CONFIG_HOME", "CODEX_HOME", "CLAUDE_CONFIG_DIR", "GEMINI_CLI_HOME")
_CLIENT_FOLDERS += ("QWEN_HOME", "KIMI_CODE_HOME", "LMSTUDIO_HOME", "HERMES_HOME", "DSH_HOME")
# As the variables that platformdirs reads name them.
_USER_FOLDERS = {
    "Downloads": ("DOWNLOAD", "DOWNLOADS"),
    "Desktop": ("DESKTOP", "DESKTOPDIRECTORY"),
    "Documents": ("DOCUMENTS", "PERSONAL"),
}


@pytest.fixture(autouse=True)
def home(tmp_path, database, monkeypatch):
    """No test sees the real home folder, database or time zone."""
    folder = tmp_path / "home"
    folder.mkdir()
    for name in ("HOME", "USERPROFILE"):
        monkeypatch.setenv(name, str(folder))
    for name, (on_linux, on_windows) in _USER_FOLDERS.items():
        monkeypatch.delenv(f"XDG_{on_linux}_DIR", raising=False)
        monkeypatch.setenv(f"WIN_PD_OVERRIDE_{on_windows}", str(folder / name))
    for name in (*_CLIENT_FOLDERS, "JAPANESE_LEARNING_MCP_TOOLS", "JAPANESE_LEARNING_MCP_FOLDERS"):
        monkeypatch.delenv(name, raising=False)
    monkeypatch.setenv("JAPANESE_LEARNING_MCP_DB", str(database))
    monkeypatch.setenv("TZ", "UTC")
    monkeypatch.setattr(product_clock, "system_zone_name", lambda: "UTC")
    return folder


@pytest.fixture(autouse=True)
def opened_links(monkeypatch):
    """What this process asked the system to open. No test opens anything."""
    links = []

    def record(link):
        links.append(link)
        return True

    monkeypatch.setattr(webbrowser, "open", record)
    return links


@pytest.fixture
def database(tmp_path):
    """The path of a memory. Neither the file nor its folder exists yet."""
    return tmp_path / "memory" / "japanese.db"


@pytest.fixture
def clock():
    return Clock()


@pytest.fixture
def tutor(database, clock):
    """A client of a server in this process. Afterwards, whatever is derived has to equal a replay."""
    with tutor_on(database, clock) as connected:
        yield connected
    assert discrepancies(database) == []


@pytest.fixture
def no_browser(monkeypatch):
    """A worksheet then stays a web page."""
    monkeypatch.setenv("JAPANESE_LEARNING_MCP_BROWSER", "no-such-browser")


@pytest.fixture(scope="module")
def browser():
    """It reaches loopback alone, where it also finds the tests' stand-in for a tunnel."""
    if not find_browser():
        pytest.skip("no Chrome, Edge or Chromium was found")
    rules = "--host-resolver-rules=MAP *.test 127.0.0.1, MAP * ~NOTFOUND, EXCLUDE 127.0.0.1"
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=find_browser(), args=[rules, "--no-proxy-server"])


@pytest.fixture
def cli(capsys):
    """Run a command in this process, and return its JSON report or else what it printed."""

    def command(*arguments, as_json=True):
        capsys.readouterr()
        words = [str(argument) for argument in arguments]
        if as_json:
            words.append("--json")
        code = run(words)
        printed = capsys.readouterr()
        assert "Internal error" not in printed.err
        if code:
            raise Refused(printed.err or printed.out)
        return json.loads(printed.out) if as_json else printed.out

    return command
