import tomllib
from pathlib import Path

import pytest

from client_files import FILE_CLIENTS, LINK_CLIENTS, YAML_CLIENTS, commented_config, everything_in, write_config
from japanese_learning_mcp.cli.clients.places import config_path
from support import Refused


@pytest.mark.parametrize("client", FILE_CLIENTS)
def test_removing_gives_back_the_file_as_it_was_before_setup(cli, client):
    original = commented_config(client)
    write_config(client, original)
    cli("setup", client)
    with_entry = config_path(client).read_bytes()
    result = cli("setup", client, "--remove")
    assert result["action"] == "removed"
    assert config_path(client).read_bytes() == original.encode()
    assert Path(result["backup"]).read_bytes() == with_entry


@pytest.mark.parametrize("client", ["codex", "kimi"])
def test_removing_again_changes_nothing_and_setup_still_works(cli, tmp_path, client):
    cli("setup", client)
    cli("setup", client, "--remove")
    before = everything_in(tmp_path)
    assert cli("setup", client, "--remove")["action"] == "unchanged"
    assert everything_in(tmp_path) == before
    assert cli("setup", client)["action"] == "created"


@pytest.mark.parametrize("client", FILE_CLIENTS + LINK_CLIENTS + YAML_CLIENTS)
def test_removing_what_was_never_set_up_makes_and_opens_nothing(cli, tmp_path, home, database, opened_links, client):
    assert str(database) in cli("setup", client, "--remove", as_json=False)
    assert list(tmp_path.rglob("*")) == [home]
    assert opened_links == []


def test_the_memory_that_the_entry_named_is_pointed_out_and_not_touched(cli, tmp_path, database, monkeypatch):
    cli("setup", "qwen")
    database.write_bytes(b"not even a database")
    monkeypatch.setenv("JAPANESE_LEARNING_MCP_DB", str(tmp_path / "another.db"))
    before = everything_in(database.parent)
    assert f"Your memory stays in {database}" in cli("setup", "qwen", "--remove", as_json=False)
    assert everything_in(database.parent) == before
    assert not (tmp_path / "another.db").exists()


@pytest.mark.parametrize(
    ("client", "text"),
    [("cursor", '{"mcpServers": {"japanese-learning": {}}'), ("codex", "[mcp_servers.japanese-learning]\na = ")],
)
def test_a_file_that_cannot_be_parsed_keeps_its_entry(cli, home, client, text):
    write_config(client, text)
    before = everything_in(home)
    with pytest.raises(Refused, match="left untouched"):
        cli("setup", client, "--remove")
    assert everything_in(home) == before


@pytest.mark.parametrize(
    ("client", "step"),
    [
        ("cherry-studio", "Settings > MCP Servers"),
        ("chatbox", "Delete"),
        ("lm-studio", "Edit mcp.json"),
        ("trae", "Settings > MCP"),
        ("hermes", "hermes mcp remove japanese-learning"),
        ("deepseek-harness", "cordis.patch.yml"),
    ],
)
def test_a_client_whose_file_is_not_ours_to_edit_gets_the_steps(cli, client, step):
    result = cli("setup", client, "--remove")
    assert result["action"] == "shown"
    assert step in result["steps"]
    assert result["steps"] in cli("setup", client, "--remove", as_json=False)


OURS = '[mcp_servers.japanese-learning]\n# inside\nargs = [\n  "-m",\n]\n'
OUR_ENV = '[mcp_servers.japanese-learning.env]\nA = "1"\n'
OTHER = '[mcp_servers.japanese-learning-2]\ncommand = "x"\n'
QUOTED = 'note = """\n[mcp_servers.japanese-learning]\n"""\n'


@pytest.mark.parametrize("newline", ["\n", "\r\n"])
@pytest.mark.parametrize(
    ("before", "after"),
    [
        (f"a = 1\n\n{OURS}\n{OUR_ENV}\n# about the other\n{OTHER}", f"a = 1\n\n# about the other\n{OTHER}"),
        (f"{OURS}{OTHER}\n{OUR_ENV}# the end", f"{OTHER}\n# the end"),
        ('# mine\n[ mcp_servers . "japanese-learning" ]\na = 1\n# last\n', "# mine\n# last\n"),
        ('[mcp_servers]\njapanese-learning = {command = "y"}\n# mine\nb = {}\n', "[mcp_servers]\n# mine\nb = {}\n"),
        ("[mcp_servers]\njapanese-learning.a = 1\njapanese-learning.b = 2\nc.d = 3\n", "[mcp_servers]\nc.d = 3\n"),
        (f"{OTHER}\n{OURS}\n{OUR_ENV}", OTHER),
        (f"{QUOTED}{OURS}{OTHER}", f"{QUOTED}{OTHER}"),
    ],
)
def test_each_way_of_writing_the_entry_in_toml_is_removed_alone(cli, before, after, newline):
    assert "japanese-learning" in tomllib.loads(before)["mcp_servers"]
    write_config("codex", before.replace("\n", newline))
    cli("setup", "codex", "--remove")
    assert config_path("codex").read_bytes().decode() == after.replace("\n", newline)
