import json
import re
import stat
import sys
import tomllib
from pathlib import Path

import pytest

from benchmarks.rpc import Server
from client_files import FILE_CLIENTS, LINK_CLIENTS, YAML_CLIENTS, commented_config, servers_in, write_config
from japanese_learning_mcp.cli.clients import places
from japanese_learning_mcp.cli.clients.places import claude_desktop_files, config_path
from japanese_learning_mcp.invocation import command_line
from support import Refused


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
        ("qwen", "win32", ".qwen/settings.json"),
        ("kimi", "win32", ".kimi-code/mcp.json"),
        ("lm-studio", "win32", ".lmstudio/mcp.json"),
        ("trae", "win32", "AppData/Roaming/Trae CN/User/mcp.json"),
        ("hermes", "win32", "AppData/Local/hermes/config.yaml"),
        ("hermes", "darwin", ".hermes/config.yaml"),
        ("deepseek-harness", "win32", ".dsh/cordis.patch.yml"),
    ],
)
def test_each_client_has_its_place_on_each_system(home, client, platform, place):
    assert config_path(client, platform) == home / place


@pytest.mark.parametrize(
    ("client", "variable"),
    [
        ("qwen", "QWEN_HOME"),
        ("kimi", "KIMI_CODE_HOME"),
        ("lm-studio", "LMSTUDIO_HOME"),
        ("hermes", "HERMES_HOME"),
        ("deepseek-harness", "DSH_HOME"),
    ],
)
def test_a_clients_own_variable_moves_its_file(tmp_path, monkeypatch, client, variable):
    monkeypatch.setenv(variable, str(tmp_path))
    assert config_path(client).parent == tmp_path


def test_lm_studios_folder_is_where_its_pointer_says(home):
    (home / ".cache/lm-studio").mkdir(parents=True)
    assert config_path("lm-studio") == home / ".cache/lm-studio/mcp.json"
    (home / ".lmstudio-home-pointer").write_text(f"{home / '模型'}\n", encoding="utf-8")
    assert config_path("lm-studio") == home / "模型/mcp.json"


def test_the_file_for_hermes_is_its_active_profiles(home):
    (home / ".hermes").mkdir()
    (home / ".hermes/active_profile").write_text("study\n", encoding="utf-8")
    assert config_path("hermes", "linux") == home / ".hermes/profiles/study/config.yaml"


def test_the_packaged_claude_desktop_is_preferred_on_windows(home):
    packaged = home / "AppData/Local/Packages/Claude_abc/LocalCache/Roaming/Claude"
    packaged.mkdir(parents=True)
    assert config_path("claude-desktop", "win32").parent == packaged


@pytest.fixture
def windows_claude(home, monkeypatch):
    """The ordinary file and the packaged one. Both folders exist, and `setup` chooses as it does on Windows."""
    monkeypatch.setattr(places, "claude_desktop_files", lambda *_: claude_desktop_files("win32"))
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


def test_removing_reaches_the_file_that_the_packaged_one_hides(cli, windows_claude):
    for path in windows_claude:
        path.write_text('{"mcpServers": {"other": {}, "japanese-learning": {}}}', encoding="utf-8")
    printed = cli("setup", "claude-desktop", "--remove", as_json=False)
    for path in windows_claude:
        assert path.read_text(encoding="utf-8") == '{"mcpServers": {"other": {} }}'
        assert f"{path}.bak" in printed


def test_setup_says_how_to_free_codex_of_a_server_that_is_gone(cli):
    printed = cli("setup", "codex", "--print", as_json=False)
    assert list(tomllib.loads(printed)["mcp_servers"]) == ["japanese-learning"]
    first = cli("setup", "codex", as_json=False)
    again = cli("setup", "codex", as_json=False)
    for text in (printed, first, again, cli("setup", "codex")["warning"]):
        assert command_line("setup", "codex", "--remove") in text
        assert "codex mcp remove japanese-learning" in text
        assert str(config_path("codex")) in text


@pytest.mark.parametrize("client", FILE_CLIENTS)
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


@pytest.mark.parametrize("client", FILE_CLIENTS)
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


def test_a_file_in_another_encoding_is_refused_by_that_name(cli):
    write_config("qwen", "")
    config_path("qwen").write_text("{}", encoding="utf-16")
    with pytest.raises(Refused, match="not saved as UTF-8"):
        cli("setup", "qwen")


def test_a_toml_file_keeps_its_line_endings(cli):
    write_config("codex", commented_config("codex").replace("\n", "\r\n"))
    cli("setup", "codex")
    written = config_path("codex").read_bytes()
    assert written.count(b"\n") == written.count(b"\r\n")


@pytest.mark.parametrize("text", ["\ufeff{}", "{} // mine", '{"a": 1,}'])
def test_a_file_that_kimi_itself_cannot_read_is_pointed_out(cli, text):
    assert "warning" not in cli("setup", "kimi")
    write_config("kimi", text)
    assert "Kimi Code cannot read" in cli("setup", "kimi")["warning"]


def test_print_only_shows_the_entry(cli):
    printed = cli("setup", "vscode", "--print", as_json=False)
    assert "japanese-learning" in json.loads(printed)["servers"]


@pytest.mark.parametrize("client", FILE_CLIENTS + LINK_CLIENTS + YAML_CLIENTS)
def test_print_writes_nothing(cli, home, database, client):
    assert cli("setup", client, "--print")["database"] == str(database)
    assert list(home.iterdir()) == []
    assert not database.parent.exists()


@pytest.mark.parametrize("flags", [[], ["--core"]])
def test_the_line_to_paste_names_only_tools_on_offer(cli, flags):
    result = cli("setup", "kimi", *flags)
    entry = result["entry"]
    with Server([entry["command"], *entry["args"]], entry["env"]) as server:
        server.greet()
        offered = {tool["name"] for tool in server.request("tools/list", {})["result"]["tools"]}
    named = set(re.findall(r"\w+_\w+", result["instructions"]))
    assert named
    assert named <= offered


@pytest.mark.parametrize("client", ["kimi", *LINK_CLIENTS, *YAML_CLIENTS])
def test_a_client_that_may_ignore_instructions_gets_a_line_to_paste(cli, client):
    assert "begin with get_briefing" in cli("setup", client, as_json=False)


@pytest.mark.parametrize(
    ("arguments", "complaint"),
    [
        (["cursor", "--remove", "--core"], "--remove .* --core .* only one"),
        (["cursor", "--remove", "--print"], "--remove .* --print .* only one"),
        (["--remove"], "--remove needs a client"),
        (["--core"], "--core needs a client"),
        (["--print"], "--print needs a client"),
    ],
)
def test_flags_that_do_not_go_together_are_refused(cli, arguments, complaint):
    cli("setup", "cursor")
    with pytest.raises(Refused, match=complaint):
        cli("setup", *arguments)
    assert "JAPANESE_LEARNING_MCP_TOOLS" in servers_in("cursor")["japanese-learning"]["env"]


@pytest.mark.parametrize(("client", "is_doubled"), [("claude-desktop", True), ("cursor", False)])
def test_setting_up_from_the_bundle_says_what_the_entry_depends_on(cli, monkeypatch, tmp_path, client, is_doubled):
    (tmp_path / "manifest.json").write_text('{"name": "japanese-learning-mcp"}', encoding="utf-8")
    monkeypatch.setattr(sys, "prefix", str(tmp_path / ".venv"))
    printed = cli("setup", client, as_json=False)
    assert "belongs to Claude Desktop's extension" in printed
    assert ("twice" in printed) == is_doubled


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
