"""Other memory and flashcard servers, each installed in its own environment and given the same words."""

import json
import re
import shutil
import subprocess
import sys
from abc import ABC, abstractmethod
from collections.abc import Iterator, Sequence
from pathlib import Path

from .memories import Word
from .rpc import Call, Server

_SCRIPTS = "Scripts" if sys.platform == "win32" else "bin"
_CHUNK = 1_000
_NEW_MEANING = "a new word"
_CARD_ID = re.compile(r"""card_id\\?["']: ?(\d+)""")


class Peer(ABC):
    """Making one installs it under `installs`, unless it is there. It keeps its words under `data`."""

    name: str
    command: list[str]
    variables: dict[str, str]

    def start(self) -> Server:
        return Server(self.command, self.variables)

    @abstractmethod
    def fill(self, words: Sequence[Word]) -> Iterator[Call]: ...

    @abstractmethod
    def search(self, query: str) -> Call: ...

    @abstractmethod
    def add(self, word: str) -> Call: ...


class FlashcardPeer(Peer):
    due: Call

    @abstractmethod
    def grade(self, card: int) -> Call: ...

    def due_cards(self, server: Server) -> list[int]:
        """Ids to grade. Each peer numbers its cards in its own way."""
        cards = _CARD_ID.findall(str(server.call(*self.due)))
        if not cards:
            raise RuntimeError(f"{self.name} listed no due card")
        return list(map(int, cards))


class SrsMcp(FlashcardPeer):
    name = "srs-mcp"
    due = Call("due_cards", {"limit": 20})

    def __init__(self, installs: Path, data: Path) -> None:
        scripts = _pip_install(installs / self.name, sys.executable, "srs-mcp==0.3.0")
        self.command = [str(scripts / "srs-mcp")]
        self.variables = {
            # It would otherwise listen on every interface.
            "MCP_TRANSPORT": "stdio",
            "FASTMCP_CHECK_FOR_UPDATES": "off",
            # These keep it off any database named in the environment.
            "SRS_DATABASE_URL": "",
            "DATABASE_URL": "",
            "SRS_DB": str(data / "srs.db"),
        }

    def fill(self, words: Sequence[Word]) -> Iterator[Call]:
        for word in words:
            yield Call("add_card", {"front": word.expression, "back": _back(word)})

    def search(self, query: str) -> Call:
        return Call("list_cards", {"q": query, "limit": 20})

    def add(self, word: str) -> Call:
        return Call("add_card", {"front": word, "back": _NEW_MEANING})

    def grade(self, card: int) -> Call:
        return Call("grade_card", {"card_id": card, "rating": "good"})


class Spacedrep(FlashcardPeer):
    name = "spacedrep"
    due = Call("list_cards", {"state": "new", "limit": 20})

    def __init__(self, installs: Path, data: Path, python: str) -> None:
        scripts = _pip_install(installs / self.name, python, "spacedrep[mcp]==0.5.0", "mcp<2")
        self.command = [str(scripts / "spacedrep-mcp")]
        self.variables = {"SPACEDREP_DB": str(data / "spacedrep.db")}

    def fill(self, words: Sequence[Word]) -> Iterator[Call]:
        yield Call("init_database", {})
        for chunk in _chunks(words):
            cards = [{"question": word.expression, "answer": _back(word)} for word in chunk]
            yield Call("add_cards_bulk", {"cards_json": json.dumps(cards)})

    def search(self, query: str) -> Call:
        return Call("list_cards", {"search": query, "limit": 20})

    def add(self, word: str) -> Call:
        return Call("add_card", {"question": word, "answer": _NEW_MEANING})

    def grade(self, card: int) -> Call:
        return Call("submit_review", {"card_id": card, "rating": 3})


class ServerMemory(Peer):
    name = "server-memory"

    def __init__(self, installs: Path, data: Path) -> None:
        package = "@modelcontextprotocol/server-memory"
        script = installs / "node_modules" / package / "dist" / "index.js"
        if not script.exists():
            npm = shutil.which("npm") or "npm"
            subprocess.run([npm, "install", "--silent", "--prefix", installs, f"{package}@2026.8.31"], check=True)
        self.command = ["node", str(script)]
        self.variables = {"MEMORY_FILE_PATH": str(data / "memory.jsonl")}

    def fill(self, words: Sequence[Word]) -> Iterator[Call]:
        for chunk in _chunks(words):
            entities = [_entity(word.expression, _back(word)) for word in chunk]
            yield Call("create_entities", {"entities": entities})

    def search(self, query: str) -> Call:
        return Call("search_nodes", {"query": query})

    def add(self, word: str) -> Call:
        return Call("create_entities", {"entities": [_entity(word, _NEW_MEANING)]})


def _entity(name: str, observation: str) -> dict[str, object]:
    return {"name": name, "entityType": "vocabulary", "observations": [observation]}


def _back(word: Word) -> str:
    return f"{word.reading} {word.meaning}"


def _chunks(words: Sequence[Word]) -> Iterator[Sequence[Word]]:
    for start in range(0, len(words), _CHUNK):
        yield words[start : start + _CHUNK]


def _pip_install(folder: Path, python: str, *requirements: str) -> Path:
    """Return the folder of the environment's commands."""
    if not folder.exists():
        subprocess.run([python, "-m", "venv", folder], check=True)
        subprocess.run([folder / _SCRIPTS / "python", "-m", "pip", "install", "-q", *requirements], check=True)
    return folder / _SCRIPTS
