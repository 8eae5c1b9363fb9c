"""The source trees that are measured. They are driven only as processes, so their modules need not be alike."""

import compileall
import os
import shutil
import subprocess
import sys
from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

from .rpc import OUR_SERVER, Server, our_variables

ROOT = Path(__file__).resolve().parents[1]
THIS_TREE = "this tree"
BESIDE = "beside"
_PACKAGE = "japanese_learning_mcp"


class Checkout(NamedTuple):
    name: str
    import_path: Path

    def variables(self, database: Path) -> dict[str, str]:
        """Those that make a process run this source, not the installed one."""
        return our_variables(database) | {"PYTHONPATH": str(self.import_path)}

    def upgrade(self, database: Path) -> None:
        command = [sys.executable, "-m", f"{_PACKAGE}.init_db"]
        subprocess.run(command, env=os.environ | self.variables(database), stdout=subprocess.DEVNULL, check=True)

    def start_server(self, database: Path) -> Server:
        return Server(OUR_SERVER, self.variables(database))


def package_in(root: Path) -> Path:
    return root / "src" / _PACKAGE


def copy_package(root: Path, target: Path) -> None:
    """Copy a checkout's source without its compiled files."""
    # The default, `copy2`, calls a Windows function that Wine lacks.
    shutil.copytree(package_in(root), target, ignore=shutil.ignore_patterns("__pycache__"), copy_function=shutil.copy)


def prepare(name: str, root: Path, scratch: Path) -> Checkout:
    """Compile a copy of the source, so that no tree is timed with less bytecode than another, and none is written to."""
    import_path = scratch / name
    copy_package(root, import_path / _PACKAGE)
    compileall.compile_dir(import_path, quiet=1)
    return Checkout(name, import_path)


def in_turn(checkouts: Sequence[Checkout], turn: int) -> Sequence[Checkout]:
    """Every other turn is in reverse, so that none always finds the processor warm."""
    return checkouts[::-1] if turn % 2 else checkouts
