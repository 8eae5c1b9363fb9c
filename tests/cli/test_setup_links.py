import base64
import json
import re
import shlex
import sys
import webbrowser
from pathlib import Path, PureWindowsPath
from urllib.parse import parse_qs, urlsplit

import pytest
from hypothesis import given
from hypothesis import strategies as st

from benchmarks.rpc import Server
from client_files import LINK_CLIENTS, settings_folder, write_config
from japanese_learning_mcp.cli.clients import configs, links
from support import Refused

SPACED = PureWindowsPath(r"C:\Users\张三 李\日语\.venv\Scripts\python.exe")
SHORT = PureWindowsPath(r"C:\Users\张三李~1\日语\VENV~1\Scripts\python.exe")


def entry_in(link):
    """Decoded as by `atob`, which takes each byte for a character."""
    query = parse_qs(urlsplit(link).query)
    (encoded,) = query.get("servers") or query.get("server") or query["config"]
    sent = json.loads(base64.b64decode(encoded, validate=True).decode("latin-1"))
    if link.startswith("cherrystudio:"):
        return sent["mcpServers"]["japanese-learning"]
    if link.startswith("chatbox:"):
        assert sent.pop("name") == "japanese-learning"
    return sent


@pytest.fixture
def python_with_a_space(tmp_path, monkeypatch):
    """Its folder does not exist, so Windows has no short name for it either."""
    python = tmp_path / "张三 李" / "python.exe"
    monkeypatch.setattr(sys, "executable", str(python))
    return python


@pytest.mark.parametrize(
    ("client", "start"),
    [
        ("cherry-studio", "cherrystudio://mcp/install?servers="),
        ("chatbox", "chatbox://mcp/install?server="),
        ("lm-studio", "lmstudio://add_mcp?name=japanese-learning&config="),
        ("trae", "trae-cn://trae.ai-ide/mcp-import?type=stdio&name=japanese-learning&config="),
    ],
)
def test_the_opened_link_starts_the_server_on_the_learners_memory(
    cli, tmp_path, monkeypatch, opened_links, client, start
):
    database = tmp_path / "张三 李 & 100%+#" / "日本語.db"
    monkeypatch.setenv("JAPANESE_LEARNING_MCP_DB", str(database))
    result = cli("setup", client)
    assert result["action"] == "opened"
    assert opened_links == [result["link"]]
    assert result["link"].startswith(start)
    entry = entry_in(result["link"])
    assert list(entry) == ["command", "args", "env"]
    database.unlink()
    with Server([entry["command"], *entry["args"]], entry["env"]) as server:
        assert server.call("get_briefing", {})["due_count"] == 0
    assert database.exists()


@given(st.sampled_from(LINK_CLIENTS), st.text() | st.text("~>?\\ 张𠮷"))
def test_any_path_travels_as_letters_and_digits(client, path):
    entry = {"command": path, "args": [], "env": {"A": path}}
    link = links.install_links(client, entry)[0]
    assert re.fullmatch(r".*(servers?|config)=[A-Za-z0-9]+", link)
    assert entry_in(link) == entry


@pytest.mark.parametrize("client", LINK_CLIENTS)
def test_print_shows_the_link_and_opens_nothing(cli, opened_links, client):
    printed = cli("setup", client, "--print", "--core", as_json=False)
    link = re.search(r"^\S+://\S+$", printed, re.MULTILINE)[0]
    assert list(entry_in(link)["env"]) == ["JAPANESE_LEARNING_MCP_DB"]
    assert opened_links == []


@pytest.mark.parametrize("client", LINK_CLIENTS)
def test_a_link_that_cannot_be_opened_comes_with_what_to_paste(cli, monkeypatch, client):
    monkeypatch.setattr(webbrowser, "open", lambda link: False)
    result = cli("setup", client)
    assert result["action"] == "shown"
    assert json.loads(result["paste"]) == {"mcpServers": {"japanese-learning": entry_in(result["link"])}}
    printed = cli("setup", client, as_json=False)
    for part in ("could not be opened", result["link"], result["paste"]):
        assert part in printed


def test_a_client_that_is_not_there_to_take_the_link_is_pointed_out(cli):
    assert "Cherry Studio was not found" in cli("setup", "cherry-studio")["warning"]
    (settings_folder() / "CherryStudio").mkdir(parents=True)
    printed = cli("setup", "cherry-studio", as_json=False)
    assert "not found" not in printed
    assert "switched off" in printed


@pytest.mark.parametrize(
    ("folders", "opened", "other"),
    [(["Trae"], "trae", "trae-cn"), (["Trae CN"], "trae-cn", "trae"), (["Trae", "Trae CN"], "trae-cn", "trae")],
)
def test_the_edition_of_trae_that_is_there_gets_the_link(cli, opened_links, folders, opened, other):
    for folder in folders:
        (settings_folder() / folder / "User").mkdir(parents=True)
    result = cli("setup", "trae")
    assert [urlsplit(link).scheme for link in opened_links] == [opened]
    assert urlsplit(result["other_link"]).scheme == other
    assert result["other_link"] in cli("setup", "trae", as_json=False)


def test_a_command_for_chatbox_survives_being_read_as_by_a_shell():
    python = PureWindowsPath(r"C:\Users\张三\python.exe")
    (command,) = shlex.split(links.command_for("chatbox", python))
    assert PureWindowsPath(command) == python


@pytest.mark.parametrize(
    ("client", "command"), [("chatbox", SHORT.as_posix()), ("trae", str(SHORT)), ("cherry-studio", str(SPACED))]
)
def test_short_names_stand_in_where_a_space_would_split_the_command(monkeypatch, client, command):
    monkeypatch.setattr(links, "short_path", {SPACED: SHORT}.get)
    assert links.command_for(client, SPACED) == command


@pytest.mark.skipif(sys.platform != "win32", reason="needs Windows")
def test_a_short_path_is_the_same_file_without_the_space(tmp_path):
    python = tmp_path / "张三 李 (1)" / "python.exe"
    python.parent.mkdir()
    python.touch()
    short = Path(links.short_path(python))
    if short.parent.name == python.parent.name:
        pytest.skip("this disk keeps no short names")
    assert " " not in str(short)
    assert short.samefile(python)


def test_trae_is_refused_a_command_that_it_cannot_start(cli, database, opened_links, python_with_a_space):
    with pytest.raises(Refused, match="folder whose whole path has no spaces"):
        cli("setup", "trae")
    assert opened_links == []
    assert not database.exists()


def test_chatbox_gets_json_to_import_instead_of_a_link_that_it_would_break(cli, opened_links, python_with_a_space):
    result = cli("setup", "chatbox")
    assert "link" not in result
    assert json.loads(result["paste"])["mcpServers"]["japanese-learning"]["command"] == str(python_with_a_space)
    assert "Import from JSON in clipboard" in cli("setup", "chatbox", as_json=False)
    assert opened_links == []


@pytest.mark.parametrize(
    ("client", "folder", "reason"),
    [("chatbox", "a=b", "would cut the path"), ("lm-studio", "日本語/" * 80, "too long")],
)
def test_no_link_is_made_that_would_lead_to_another_memory(cli, tmp_path, monkeypatch, client, folder, reason):
    database = tmp_path / folder / "memory.db"
    monkeypatch.setenv("JAPANESE_LEARNING_MCP_DB", str(database))
    result = cli("setup", client, "--print")
    assert "link" not in result
    assert reason in result["warning"]
    assert json.dumps(str(database)) in result["paste"]


@pytest.mark.parametrize(("client", "title"), [("lm-studio", "LM Studio"), ("trae", "Trae")])
def test_a_new_link_stays_with_the_memory_that_the_client_has(cli, database, monkeypatch, client, title):
    variables = {"JAPANESE_LEARNING_MCP_DB": str(database), "MINE": "1"}
    write_config(client, json.dumps({"mcpServers": {"japanese-learning": {"command": "old", "env": variables}}}))
    monkeypatch.delenv("JAPANESE_LEARNING_MCP_DB")
    assert entry_in(cli("setup", client, "--print", "--core")["link"])["env"] == variables
    assert configs.registered_databases() == {title: database}
