"""The memories and packages that a run measures on. Each is built when first wanted, and kept in the cache."""

import tempfile
from collections.abc import Sequence
from pathlib import Path

from japanese_learning_mcp.files import copy_file, scratch_folder

from . import memories
from .checkouts import Checkout
from .costs import Cost

_YEAR = 365


class Stock:
    """The first of `checkouts` is this tree."""

    def __init__(self, checkouts: Sequence[Checkout], word_lists: Path, items: int, cache: Path, scratch: Path) -> None:
        self.checkouts = checkouts
        self.this_tree = checkouts[0]
        self.small = items
        self.large = 10 * items
        self.words = memories.words_from(word_lists, items)
        # What this tree took, by the number of items, if the memories are built in an older format.
        self.upgrades: dict[int, Cost] = {}
        self._word_lists = word_lists
        self._cache = cache
        self._scratch = scratch
        self._formats = {checkout: checkout.written_format() for checkout in checkouts}
        # Every checkout can upgrade the oldest format, and none can read a newer one than its own.
        self._builder = min(checkouts, key=self._formats.__getitem__)

    def fresh_memory(self, checkout: Checkout, items: int) -> Path:
        """A copy in a folder of its own, which lasts for the run."""
        path = Path(tempfile.mkdtemp(dir=self._scratch)) / "memory.db"
        copy_file(self.memory(checkout, items), path)
        return path

    def memory(self, checkout: Checkout, items: int) -> Path:
        """In that checkout's format, and only to be copied."""
        built = self._built_memory(items)
        if self._formats[checkout] == self._formats[self._builder]:
            return built
        path = self._scratch / "upgraded" / built.name
        if not path.exists():
            copy_file(built, path)
            cost = checkout.upgrade(path)
            if checkout == self.this_tree:
                self.upgrades[items] = cost
        return path

    def package(self, notes: int) -> Path:
        path = self._cache / f"deck-{notes}.apkg"
        if not path.exists():
            with scratch_folder() as folder:
                memories.build_package(folder / path.name, memories.words_from(self._word_lists, notes))
                copy_file(folder / path.name, path)
        return path

    def _built_memory(self, items: int) -> Path:
        days = 3 * _YEAR if items == self.small else 10 * _YEAR
        path = self._cache / f"memory-{items}-items-{days}-days-format-{self._formats[self._builder]}.db"
        if not path.exists():
            with scratch_folder() as folder:
                self._builder.build_memory(folder / path.name, self._word_lists, items, days)
                copy_file(folder / path.name, path)
        return path
