"""`doctor [--repair] [--url PUBLIC_URL]`"""

import argparse
import platform
import sqlite3
from collections.abc import Callable, Iterator
from importlib.metadata import version
from itertools import islice
from typing import Literal, NamedTuple

from japanese_learning_mcp import __version__, config
from japanese_learning_mcp.access import pairings
from japanese_learning_mcp.access.file import AccessFile, path_beside
from japanese_learning_mcp.cli import client, other_memories
from japanese_learning_mcp.cli.output import add_json_flag, report
from japanese_learning_mcp.db import backups, migrate, recovery
from japanese_learning_mcp.errors import UserError
from japanese_learning_mcp.invocation import command_line
from japanese_learning_mcp.japanese import dictionary
from japanese_learning_mcp.mcp_api.remote import probe
from japanese_learning_mcp.mcp_api.remote.addresses import Address
from japanese_learning_mcp.services.insight import future_reviews
from japanese_learning_mcp.services.memory import Memory
from japanese_learning_mcp.services.state import derived, verification

_DISCREPANCIES_SHOWN = 3


class Check(NamedTuple):
    name: str
    status: Literal["ok", "warning", "problem"]
    detail: str


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--repair", action="store_true", help="rebuild mastery, due dates and search keys from history")
    parser.add_argument(
        "--url", metavar="PUBLIC_URL", help="also check that a client would find `serve` at this address"
    )
    add_json_flag(parser)


def run(arguments: argparse.Namespace) -> int:
    address = None if arguments.url is None else Address.parse(arguments.url)
    versions = {
        "japanese-learning-mcp": __version__,
        "python": platform.python_version(),
        "sqlite": sqlite3.sqlite_version,
        "mcp": version("mcp"),
        "format": migrate.latest_version(),
    }
    with Memory(config.database_path()) as memory:
        checks = list(_checks(memory, arguments.repair))
    if address:
        for step in probe.walk(address):
            checks.append(Check(step.name, "ok" if step.passed else "problem", step.detail))
    healthy = all(check.status != "problem" for check in checks)
    result = {
        "ok": healthy,
        "path": str(memory.path),
        "versions": versions,
        "checks": [check._asdict() for check in checks],
    }
    lines = [
        f"Database: {memory.path}",
        "Versions: " + ", ".join(f"{name} {number}" for name, number in versions.items()),
    ]
    for check in checks:
        lines.append(f"[{check.status}] {check.name}: {check.detail}")
    report(arguments, result, lines)
    return 0 if healthy else 1


def _checks(memory: Memory, repair: bool) -> Iterator[Check]:
    if not memory.path.exists():
        yield Check("database", "warning", "there was none at this path, so an empty one is being created")
    integrity = _attempt("integrity", _integrity, memory)
    yield integrity
    if integrity.status == "ok":
        yield _backups(memory)
        ahead = memory.read(future_reviews.listed)
        if ahead:
            yield Check("clock", "warning", ahead)
        if repair:
            yield _attempt("repair", _repair, memory)
        yield _attempt("derived state", _derived_state, memory)
        yield _attempt("handshake", _handshake, memory)
    elif repair:
        yield Check("repair", "warning", "not tried, because it needs a sound file")
    if path_beside(memory.path).exists():
        yield _attempt("access", _access, memory)
    if dictionary.available():
        yield Check("dictionary", "ok", "Sudachi is installed")
    else:
        yield Check("dictionary", "warning", dictionary.MISSING)
    yield from _other_databases(memory)


def _attempt(name: str, check: Callable[[Memory], str], memory: Memory) -> Check:
    try:
        return Check(name, "ok", check(memory))
    except Exception as error:  # Whatever stops a check is the finding.
        return Check(name, "problem", str(error) or type(error).__name__)


def _integrity(memory: Memory) -> str:
    with memory.snapshot() as txn:
        damage = backups.find_damage(txn.conn)
    if damage:
        raise UserError(f"the file is damaged ({damage}). {recovery.advice_after_damage(memory.path)}")
    return "the file is sound"


def _backups(memory: Memory) -> Check:
    lost = memory.loss_warning()
    if lost:
        return Check("backups", "warning", lost)
    folder = backups.folder_of(memory.path)
    try:
        copies = backups.readable_copies(memory.path)
    except OSError as error:
        return Check("backups", "problem", f"{folder} cannot be read ({error.strerror}), so none are made")
    with memory.connection() as conn:
        apart = recovery.lacking(conn, copies)
    detail = f"{len(copies):,} in {folder}"
    if apart:
        detail += f". Those with changes that this memory lacks are never deleted; the fullest is {apart[-1].path.name}"
    return Check("backups", "ok", detail)


def _repair(memory: Memory) -> str:
    memory.back_up_before("repair")
    with memory.transaction(write=True) as txn:
        derived.rebuild(txn)
    return "rebuilt from history"


def _derived_state(memory: Memory) -> str:
    with memory.snapshot() as txn:
        found = list(islice(verification.discrepancies(txn), _DISCREPANCIES_SHOWN))
    if found:
        raise UserError(f"{'; '.join(found)}. Nothing is lost: run `{command_line('doctor', '--repair')}`.")
    return "it equals a replay of history"


def _handshake(memory: Memory) -> str:
    with client.connect(memory.path) as server:
        server.call("get_briefing")
        return f"the server started, listed {len(server.tools)} tools and answered a call"


def _access(memory: Memory) -> str:
    file = AccessFile(memory.path)
    file.check()
    return f"pairings for HTTP in {file.path}: {len(pairings.listed(file))}"


def _other_databases(memory: Memory) -> Iterator[Check]:
    for path, why in other_memories.besides(memory.path).items():
        detail = f"{path} ({why}). If words seem to be missing, set {config.DB_VARIABLE} to it."
        yield Check("second database", "warning", detail)
