import json
import stat
import sys
import tomllib
from pathlib import Path

import pytest

from benchmarks.rpc import Server
from japanese_learning_mcp.cli.clients import configs, jsonc
from japanese_learning_mcp.cli.clients.configs import CLIENTS, config_path
from support import Refused

JSON_WITH_COMMENTS = '\ufeff{\r\n\t// mine\r\n\t"theme": "暗い // no comment",\r\n\t"%s": {\r\n\t\t"other": {"command": "x"}, /* keep */\r\n\t},\r\n}\r\n'
TOML_WITH_COMMENTS = '# mine\nmodel = "暗い"\n\n[%s.other] # keep\ncommand = "x"\n\n[profile]\nname = "p"\n'


def commented_config(client):
    template = TOML_WITH_COMMENTS if client == "codex" else JSON_WITH_COMMENTS
    return template % CLIENTS[client].root_key


def servers_in(client):
    text = config_path(client).read_text(encoding="utf-8-sig")
    document = tomllib.loads(text) if client == "codex" else jsonc.loads(text)
    return document[CLIENTS[client].root_key]


def write_config(client, text):
    config_path(client).parent.mkdir(parents=True, exist_ok=True)
    config_path(client).write_bytes(text.encode())


@pytest.mark.parametrize(
    ("client", "platform", "place"),
    [
        ("claude-desktop", "win32", "AppData/Roaming/Claude/claude_desktop_config.json"),
        ("claude-desktop", "darwin", "Library/Application Support/Claude/claude_desktop_config.json"),
        ("claude-desktop", "linux", ".config/Claude/claude_desktop_config.json"),
        ("vscode", "win32", "AppData/Roaming/Code/User/mcp.json"),
        ("vscode", "darwin", "Library/Application Support/Code/User/mcp.json"),
        ("vscode", "linux", ".config/Code/User/mcp.json"),
        ("claude-code", "win32", ".claude.json"),
        ("codex", "darwin", ".codex/config.toml"),
        ("cursor", "linux", ".cursor/mcp.json"),
        ("gemini", "win32", ".gemini/settings.json"),
    ],
)
def test_each_client_has_its_place_on_each_system(home, client, platform, place):
    assert config_path(client, platform) == home / place


def test_the_packaged_claude_desktop_is_preferred_on_windows(home):
    packaged = home / "AppData/Local/Packages/Claude_abc/LocalCache/Roaming/Claude"
    packaged.mkdir(parents=True)
    assert config_path("claude-desktop", "win32").parent == packaged


@pytest.fixture
def windows_claude(home, monkeypatch):
    """The ordinary file and the packaged one. Both folders exist, and `setup` chooses as it does on Windows."""
    monkeypatch.setattr(configs, "config_path", lambda client: config_path(client, "win32"))
    folders = (home / "AppData/Roaming/Claude", home / "AppData/Local/Packages/Claude_abc/LocalCache/Roaming/Claude")
    for folder in folders:
        folder.mkdir(parents=True)
    return [folder / "claude_desktop_config.json" for folder in folders]


def test_a_packaged_claude_desktop_without_its_own_file_keeps_the_ordinary_one(cli, windows_claude):
    ordinary, packaged = windows_claude
    ordinary.write_text('{"mcpServers": {"other": {}}}', encoding="utf-8")
    assert "warning" not in cli("setup", "claude-desktop")
    assert set(json.loads(ordinary.read_bytes())["mcpServers"]) == {"other", "japanese-learning"}
    assert not packaged.exists()


def test_the_packaged_file_wins_and_the_servers_that_it_hides_are_named(cli, home, windows_claude):
    ordinary, packaged = windows_claude
    (home / "AppData/Local/Packages/Claude_a/LocalCache/Roaming/Claude").mkdir(parents=True)
    ordinary.write_text('{"mcpServers": {"both": {}, "hidden": {}}}', encoding="utf-8")
    packaged.write_text('{"mcpServers": {"both": {}}}', encoding="utf-8")
    result = cli("setup", "claude-desktop")
    assert result["path"] == str(packaged)
    assert "also lists hidden, but" in result["warning"]


def test_setup_says_how_to_free_codex_of_a_server_that_is_gone(cli):
    printed = cli("setup", "codex", "--print", as_json=False)
    assert list(tomllib.loads(printed)["mcp_servers"]) == ["japanese-learning"]
    first = cli("setup", "codex", as_json=False)
    again = cli("setup", "codex", as_json=False)
    for text in (printed, first, again, cli("setup", "codex")["warning"]):
        assert "codex mcp remove japanese-learning" in text
        assert str(config_path("codex")) in text


@pytest.mark.parametrize("client", CLIENTS)
def test_setup_keeps_the_rest_of_the_file_and_a_copy_of_it(cli, database, client):
    original = commented_config(client)
    write_config(client, original)
    copy = Path(cli("setup", client)["backup"])
    assert copy.read_bytes() == original.encode()
    written = config_path(client).read_bytes().decode()
    for line in original.splitlines():
        assert line in written
    assert servers_in(client)["japanese-learning"]["env"] == {
        "JAPANESE_LEARNING_MCP_DB": str(database),
        "JAPANESE_LEARNING_MCP_TOOLS": "all",
    }


@pytest.mark.parametrize("client", CLIENTS)
def test_setting_up_again_changes_only_what_is_asked(cli, client):
    write_config(client, commented_config(client))
    first_copy = Path(cli("setup", client)["backup"])
    written = config_path(client).read_bytes()
    assert cli("setup", client)["action"] == "unchanged"
    assert config_path(client).read_bytes() == written

    cli("setup", client, "--core")
    assert list(servers_in(client)["japanese-learning"]["env"]) == ["JAPANESE_LEARNING_MCP_DB"]
    assert servers_in(client)["other"] == {"command": "x"}
    assert first_copy.read_bytes() == commented_config(client).encode()


def test_the_entry_starts_the_server_from_anywhere(cli, tmp_path, monkeypatch):
    cli("setup", "codex")
    entry = servers_in("codex")["japanese-learning"]
    monkeypatch.chdir(tmp_path)
    (tmp_path / "mcp.py").write_text("raise SystemExit", encoding="utf-8")
    with Server([entry["command"], *entry["args"]], entry["env"]) as server:
        assert server.call("get_briefing", {})["due_count"] == 0
    assert entry["required"] is True


def test_setting_up_again_stays_with_the_same_memory(cli, database, monkeypatch):
    cli("setup", "cursor")
    monkeypatch.delenv("JAPANESE_LEARNING_MCP_DB")
    assert cli("setup", "cursor")["database"] == str(database)


@pytest.mark.parametrize(
    ("client", "text"),
    [("cursor", '{"a": 1'), ("cursor", "[]"), ("gemini", '{"mcpServers": 3}'), ("vscode", "{,}"), ("codex", "a = ")],
)
def test_a_file_that_cannot_be_parsed_is_left_untouched(cli, client, text):
    write_config(client, text)
    with pytest.raises(Refused, match="left untouched"):
        cli("setup", client)
    assert [path.read_text(encoding="utf-8") for path in config_path(client).parent.iterdir()] == [text]


def test_print_only_shows_the_entry(cli, home, database):
    printed = cli("setup", "vscode", "--print", as_json=False)
    assert "japanese-learning" in json.loads(printed)["servers"]
    assert list(home.iterdir()) == []
    assert not database.exists()


def test_what_the_learner_added_to_the_entry_stays(cli):
    entry = {"command": "old", "timeout": 5, "env": {"MINE": "1"}}
    write_config("gemini", json.dumps({"mcpServers": {"japanese-learning": entry}}))
    assert cli("setup", "gemini")["action"] == "updated"
    updated = servers_in("gemini")["japanese-learning"]
    assert updated["command"] != "old"
    assert updated["timeout"] == 5
    assert updated["env"]["MINE"] == "1"


@pytest.mark.skipif(sys.platform == "win32", reason="needs POSIX permissions")
def test_the_file_keeps_its_permissions(cli):
    write_config("cursor", "{}")
    config_path("cursor").chmod(0o640)
    cli("setup", "cursor")
    assert stat.S_IMODE(config_path("cursor").stat().st_mode) == 0o640
