import json
import sys

import pytest

from client_files import FILE_CLIENTS, LINK_CLIENTS, YAML_CLIENTS, everything_in, settings_folder, write_config
from japanese_learning_mcp.cli.clients import configs
from japanese_learning_mcp.cli.clients.places import config_path
from japanese_learning_mcp.invocation import command_line


def states(cli):
    return {row["client"]: row["state"] for row in cli("setup")["clients"]}


def test_with_no_client_found_every_name_is_given(cli, tmp_path, home):
    names = FILE_CLIENTS + LINK_CLIENTS + YAML_CLIENTS
    assert cli("setup") == {"clients": [], "names": names}
    printed = cli("setup", as_json=False)
    assert "No chat client was found" in printed
    assert ", ".join(names) in printed
    assert list(tmp_path.rglob("*")) == [home]


@pytest.mark.parametrize("client", FILE_CLIENTS)
def test_the_list_follows_setting_up_and_removing(cli, database, client):
    write_config(client, "")
    assert states(cli) == {client: "not_set_up"}
    assert command_line("setup", client) in cli("setup", as_json=False)
    cli("setup", client)
    (row,) = cli("setup")["clients"]
    assert row["state"] == "set_up"
    assert row["database"] == str(database)
    cli("setup", client, "--remove")
    assert states(cli) == {client: "not_set_up"}


@pytest.mark.parametrize("client", ["lm-studio", "trae", *YAML_CLIENTS])
def test_an_entry_that_the_learner_or_the_client_saved_is_seen(cli, client):
    write_config(client, "")
    assert states(cli) == {client: "not_set_up"}
    write_config(client, cli("setup", client, "--print")["paste"])
    assert states(cli) == {client: "set_up"}


@pytest.mark.parametrize(
    ("client", "text", "state"),
    [
        ("hermes", "mcp_servers:\r\n  'japanese-learning':\r\n    command: x\r\n", "set_up"),
        ("hermes", "mcp_servers: {japanese-learning: {command: x}}", "set_up"),
        ("hermes", "mcp_servers:\n  # japanese-learning:\n  my-japanese-learning:\n", "not_set_up"),
        ("deepseek-harness", "#   serverName: japanese-learning\n    serverName: japanese-learning-2\n", "not_set_up"),
    ],
)
def test_only_our_own_entry_counts_in_yaml(cli, client, text, state):
    write_config(client, text)
    assert states(cli) == {client: state}


def test_a_client_whose_servers_cannot_be_seen_is_not_guessed_at(cli):
    for folder in ("CherryStudio", "xyz.chatboxapp.app", "Trae/User"):
        (settings_folder() / folder).mkdir(parents=True)
    assert states(cli) == {"cherry-studio": "unknown", "chatbox": "unknown", "trae": "unknown"}


def test_an_entry_whose_installation_has_moved_is_pointed_out(cli, tmp_path, monkeypatch):
    monkeypatch.setattr(sys, "executable", str(tmp_path / "moved" / "python.exe"))
    cli("setup", "codex")
    assert states(cli) == {"codex": "broken"}


@pytest.mark.parametrize(
    ("entry", "state"),
    [({"command": None}, "broken"), ({"args": []}, "broken"), ({"url": "http://127.0.0.1/mcp"}, "set_up")],
)
def test_an_entry_needs_a_program_or_an_address(cli, entry, state):
    write_config("cursor", json.dumps({"mcpServers": {"japanese-learning": entry}}))
    assert states(cli) == {"cursor": state}


def test_unreadable_files_do_not_stop_the_list_and_nothing_is_written(cli, tmp_path, database):
    cli("setup", "kimi")
    write_config("cursor", "{")
    write_config("gemini", json.dumps({"mcpServers": []}))
    config_path("qwen").mkdir(parents=True)
    before = everything_in(tmp_path)
    assert states(cli) == {"cursor": "unreadable", "gemini": "unreadable", "qwen": "unreadable", "kimi": "set_up"}
    assert f"{config_path('cursor')} cannot be parsed" in cli("setup", as_json=False)
    assert configs.registered_databases() == {"Kimi Code": database}
    assert everything_in(tmp_path) == before


def test_claude_desktop_with_the_extension_needs_no_entry(cli):
    folder = config_path("claude-desktop").parent / "Claude Extensions" / "local.mcpb.ours"
    folder.mkdir(parents=True)
    (folder / "manifest.json").write_text('{"name": "japanese-learning-mcp"}', encoding="utf-8")
    assert [row["state"] for row in cli("setup")["clients"]] == ["extension"]
    assert "setup claude-desktop" not in cli("setup", as_json=False)
    assert "twice" in cli("setup", "claude-desktop", as_json=False)
