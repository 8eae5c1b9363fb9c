"""The source trees that are measured. They are driven only as processes, so their modules need not be alike."""

import compileall
import io
import os
import shutil
import sqlite3
import subprocess
import sys
import zipfile
from collections.abc import Sequence
from contextlib import closing
from pathlib import Path
from typing import NamedTuple

from japanese_learning_mcp.files import scratch_folder

from . import costs
from .rpc import OUR_SERVER, Server, our_variables

ROOT = Path(__file__).resolve().parents[1]
THIS_TREE = "this tree"
BESIDE = "beside"
PACKAGE = "japanese_learning_mcp"
_BUILD_MEMORY = """
import sys
from pathlib import Path
from benchmarks import memories

database, words, items, days = sys.argv[1:]
memories.build(Path(database), memories.words_from(Path(words), int(items)), int(days))
"""


class Checkout(NamedTuple):
    name: str
    root: Path
    import_path: Path

    def variables(self, database: Path) -> dict[str, str]:
        """Those that make a process run this source, not the installed one."""
        return our_variables(database) | {"PYTHONPATH": str(self.import_path)}

    def upgrade(self, database: Path) -> costs.Cost:
        return costs.of_module([f"{PACKAGE}.init_db"], self.variables(database), database.parent)

    def start_server(self, database: Path) -> Server:
        return Server(OUR_SERVER, self.variables(database))

    def written_format(self) -> int:
        with scratch_folder() as folder:
            database = folder / "memory.db"
            self.upgrade(database)
            with closing(sqlite3.connect(database)) as conn:
                return conn.execute("PRAGMA user_version").fetchone()[0]

    def build_memory(self, database: Path, words: Path, items: int, days: int) -> None:
        """By its own `benchmarks/memories.py`, and so in its own format."""
        command = [sys.executable, "-B", "-c", _BUILD_MEMORY, database, words.absolute(), str(items), str(days)]
        subprocess.run(command, cwd=self.root, env=os.environ | self.variables(database), check=True)


def package_in(root: Path) -> Path:
    return root / "src" / PACKAGE


def root_of(path_or_revision: str, scratch: Path) -> Path:
    """A revision of this repository is unpacked under `scratch`."""
    if package_in(Path(path_or_revision)).is_dir():
        return Path(path_or_revision).absolute()
    command = ["git", "archive", "--format=zip", "--end-of-options", path_or_revision]
    done = subprocess.run(command, cwd=ROOT, capture_output=True)
    if done.returncode:
        sys.exit(f"{path_or_revision} is neither a checkout nor a revision of this repository.")
    root = scratch / "revision"
    with zipfile.ZipFile(io.BytesIO(done.stdout)) as archive:
        archive.extractall(root)
    return root


def copy_package(root: Path, target: Path) -> None:
    """Copy a checkout's source without its compiled files."""
    # The default, `copy2`, calls a Windows function that Wine lacks.
    shutil.copytree(package_in(root), target, ignore=shutil.ignore_patterns("__pycache__"), copy_function=shutil.copy)


def prepare(name: str, root: Path, scratch: Path) -> Checkout:
    """Compile a copy of the source, so that no tree is timed with less bytecode than another, and none is written to."""
    import_path = scratch / name
    copy_package(root, import_path / PACKAGE)
    compileall.compile_dir(import_path, quiet=1)
    return Checkout(name, root, import_path)


def in_turn(checkouts: Sequence[Checkout], turn: int) -> Sequence[Checkout]:
    """Every other turn is in reverse, so that none always finds the processor warm."""
    return checkouts[::-1] if turn % 2 else checkouts
