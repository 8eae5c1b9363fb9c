"""Clients' settings, as the tests of `setup` make and read them."""

import tomllib

from japanese_learning_mcp.cli.clients import jsonc
from japanese_learning_mcp.cli.clients.catalog import CLIENTS
from japanese_learning_mcp.cli.clients.places import config_path

FILE_CLIENTS = ["claude-desktop", "claude-code", "codex", "cursor", "vscode", "gemini", "qwen", "kimi"]
LINK_CLIENTS = ["cherry-studio", "chatbox", "lm-studio", "trae"]
YAML_CLIENTS = ["hermes", "deepseek-harness"]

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


def settings_folder():
    """Where this system's desktop programs keep their settings."""
    return config_path("vscode").parents[2]


def everything_in(folder):
    return {path: path.is_file() and path.read_bytes() for path in folder.rglob("*")}
