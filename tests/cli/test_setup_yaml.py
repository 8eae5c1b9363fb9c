import pytest

from client_files import YAML_CLIENTS
from japanese_learning_mcp.cli.clients import yaml_text
from japanese_learning_mcp.cli.clients.places import config_path

ENTRY = {"command": "C:\\Users\\张三 李\\python.exe", "args": ["-m", "x"], "env": {"A": '/é 𠮷: #"\n!!js'}}
HERMES = r"""mcp_servers:
  japanese-learning:
    command: "C:\\Users\\\u5f20\u4e09 \u674e\\python.exe"
    args: ["-m", "x"]
    env:
      A: "/\xe9 \U00020bb7: #\"\n!!js"
"""
DEEPSEEK_HARNESS = r"""- insert:
    - id: mcp-japanese-learning
      name: "@deepseek-ai/dsh-mcp-client"
      config:
        serverName: japanese-learning
        transport: stdio
        command: "C:\\Users\\\u5f20\u4e09 \u674e\\python.exe"
        args: ["-m", "x"]
        env:
          A: "/\xe9 \U00020bb7: #\"\n!!js"
"""


@pytest.mark.parametrize(("client", "expected"), [("hermes", HERMES), ("deepseek-harness", DEEPSEEK_HARNESS)])
def test_paths_are_quoted_with_yamls_own_escapes(client, expected):
    assert yaml_text.block(client, ENTRY) + "\n" == expected


@pytest.mark.parametrize("client", YAML_CLIENTS)
def test_all_that_is_printed_may_be_pasted(cli, tmp_path, monkeypatch, client):
    monkeypatch.setenv("JAPANESE_LEARNING_MCP_DB", str(tmp_path / "a\nb: c\u2028d: e" / "memory.db"))
    printed = cli("setup", client, "--print", as_json=False)
    outside_comments = [line for line in printed.splitlines() if line and not line.startswith("#")]
    assert outside_comments == cli("setup", client, "--print")["paste"].splitlines()


@pytest.mark.parametrize("client", YAML_CLIENTS)
def test_the_clients_file_is_named_but_not_written(cli, home, database, client):
    assert str(config_path(client)) in cli("setup", client, as_json=False)
    assert list(home.iterdir()) == []
    assert database.exists()
