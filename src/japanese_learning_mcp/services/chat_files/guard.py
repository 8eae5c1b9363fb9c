"""Which files a tool may read. This is a security boundary: a model can be talked into asking for any path.

No refusal shows a file's text, or depends on whether something exists outside the open folders or in a hidden one.
"""

import os
import stat
import time
import unicodedata
from collections.abc import Callable, Iterable
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

from japanese_learning_mcp import config
from japanese_learning_mcp.errors import UserError, quote
from japanese_learning_mcp.files import make_folder
from japanese_learning_mcp.importers.reading import OFFICE_LOCK_PREFIX
from japanese_learning_mcp.services import made_files

from . import folders, typed_path
from .folders import Folder, Walk

_LISTING_SECONDS = 4
_NAMESAKES_SHOWN = 10
# An archive can give a file any time at all, and not every time can be shown.
_LATEST_TIME = 2**32
_HIDDEN = "Hidden files and folders are not read."


class Readable(NamedTuple):
    """The files that one tool takes."""

    suffixes: tuple[str, ...]
    # Whether a file outside `files/` may be shown. Nothing that the caller sent may have a say in it.
    is_study_material: Callable[[Path], bool]
    # Whether that is quick to tell for a file of this size. If not, it is read when named, but not listed.
    is_quick_to_tell: Callable[[Path, int], bool]
    # What a refusal says of study material.
    looks: str = "is an Anki collection or has kana in a fifth of its rows"


class Found(NamedTuple):
    path: Path
    size: int
    modified_at: int


class Listing(NamedTuple):
    files: list[Found]
    has_more: bool


class _Missing(UserError):
    """The path is in an open folder, but nothing is there."""


class Guard:
    """Made for each call, so that it follows the folders as they are then."""

    def __init__(self, database: Path, readable: Readable, *, is_remote: bool = False) -> None:
        self._readable = readable
        self._is_remote = is_remote
        self.own = Folder.at(config.files_folder(database))
        self.folders = [self.own, *folders.users_folders(is_remote=is_remote)]
        self._made = folders.real_path(made_files.folder_of(database))
        # The learner is told to move files there, so it has to exist.
        with suppress(OSError):
            make_folder(self.own.named)

    def find(self, text: str) -> Path:
        """The real path of the file that `text` names, if it may be read."""
        if text.startswith("*") and text[1:].lower() in self._readable.suffixes:
            return self._only_one(text[1:].lower())
        path = typed_path.parse(text)
        self._check_suffix(path)
        found = self._readable_among(self._places_of(path))
        if not found and len(path.parts) == 1:
            name = _folded(path.name)
            found = self._readable_among(Path(each) for each in Walk(self.folders) if _folded(each.name) == name)
        if not found:
            raise self._not_found(
                f"There is no file {quote(path.name)} there. The open folders are {self._folder_names()}."
            )
        if len(found) > 1:
            paths = "; ".join(map(str, found[:_NAMESAKES_SHOWN]))
            raise UserError(f"Several files are named {quote(path.name)}. Send the whole path of one: {paths}")
        return found[0]

    def _only_one(self, suffix: str) -> Path:
        """For a learner who knows that they have a deck, but not its name."""
        listing = self.newest(_NAMESAKES_SHOWN, (suffix,))
        if not listing.files:
            raise self._not_found(f"No {suffix} file was found in the open folders, {self._folder_names()}.")
        if len(listing.files) > 1 or listing.has_more:
            paths = "; ".join(str(found.path) for found in listing.files)
            raise UserError(f"Ask the learner which {suffix} file they mean, and send its path. The newest: {paths}")
        return listing.files[0].path

    def newest(self, count: int, suffixes: tuple[str, ...] = ()) -> Listing:
        """The latest files that may be read, leaving out those that tools made."""
        walk = Walk(self.folders)
        candidates = self._newest_first(walk, suffixes or self._readable.suffixes)
        deadline = time.monotonic() + _LISTING_SECONDS
        listed: dict[Path, Found] = {}
        has_more = walk.was_cut_short
        for modified_at, name in candidates:
            if len(listed) == count or time.monotonic() > deadline:
                has_more = True
                break
            with suppress(UserError, OSError):
                path, facts = self._located(Path(name))
                if path.parent == self._made:
                    continue
                if self._is_slow_to_judge(path, facts):
                    has_more = True
                    continue
                self._check_contents(path)
                listed.setdefault(path, Found(path, facts.st_size, int(modified_at)))
        return Listing(list(listed.values()), has_more)

    def _newest_first(self, walk: Walk, suffixes: tuple[str, ...]) -> list[tuple[float, str]]:
        candidates = []
        for entry in walk:
            if entry.name.lower().endswith(suffixes) and not entry.name.startswith(OFFICE_LOCK_PREFIX):
                with suppress(OSError):
                    modified_at = entry.stat(follow_symlinks=False).st_mtime
                    candidates.append((min(max(0, modified_at), _LATEST_TIME), entry.path))
        return sorted(candidates, reverse=True)

    def _is_slow_to_judge(self, path: Path, facts: os.stat_result) -> bool:
        if path.is_relative_to(self.own.real):
            return False
        return folders.is_in_the_cloud(facts) or not self._readable.is_quick_to_tell(path, facts.st_size)

    def _places_of(self, path: Path) -> list[Path]:
        """Where it may be. A relative path starts in an open folder, or with the name of one."""
        places = [path]
        if not path.is_absolute():
            places = [folder.named / path for folder in self.folders]
            places += [each.named.parent / path for each in self.folders if each.named.name == path.parts[0]]
        normalized = [Path(os.path.normpath(place)) for place in places]
        inside = [place for place in normalized if self._folder_above(place)]
        if not inside:
            raise self._outside()
        return inside

    def _readable_among(self, places: Iterable[Path]) -> list[Path]:
        """If there are files but none may be read, it raises the first one's refusal."""
        found = []
        refusals = []
        for place in places:
            try:
                path, _ = self._located(place)
                if path not in found:
                    self._check_contents(path)
                    found.append(path)
            except _Missing:
                continue
            except UserError as refusal:
                refusals.append(refusal)
        if refusals and not found:
            raise refusals[0]
        return found

    def _located(self, place: Path) -> tuple[Path, os.stat_result]:
        """The real path of an ordinary, visible file in an open folder. `place` is absolute, and has no `..`."""
        # Judged by its spelling first, so that a path outside is never touched.
        self._names_below_folder(place)
        path = folders.real_path(place)
        step, names = self._names_below_folder(path)
        self._check_suffix(path)
        for name in names:
            step /= name
            facts = _facts_of(step)
            if folders.is_hidden(facts):
                raise UserError(_HIDDEN)
            # A loop of links leaves the rest of a path unresolved.
            if folders.is_link(facts):
                raise self._outside()
        if not names or not stat.S_ISREG(facts.st_mode):
            raise UserError(f"{quote(path.name)} is not an ordinary file.")
        # An Anki collection is read together with its log.
        if os.path.islink(f"{path}-wal"):  # noqa: PTH114
            raise self._outside()
        return path, facts

    def _names_below_folder(self, path: Path) -> tuple[Path, tuple[str, ...]]:
        folder = self._folder_above(path)
        if folder is None:
            raise self._outside()
        names = path.parts[len(folder.parts) :]
        if any(name.startswith(".") for name in names):
            raise UserError(_HIDDEN)
        return folder, names

    def _folder_above(self, path: Path) -> Path | None:
        """The nearest, since one open folder may lie in a hidden part of another."""
        above = [spelling for folder in self.folders for spelling in folder if path.is_relative_to(spelling)]
        return max(above, key=lambda folder: len(folder.parts), default=None)

    def _check_suffix(self, path: Path) -> None:
        if path.suffix.lower() not in self._readable.suffixes:
            raise UserError(f"Only files of these types are read: {', '.join(self._readable.suffixes)}.")

    def _check_contents(self, path: Path) -> None:
        if path.is_relative_to(self.own.real):
            return
        try:
            is_study_material = self._readable.is_study_material(path)
        except OSError as error:
            raise UserError(f"{path} cannot be read: {error.strerror}.") from None
        if not is_study_material:
            raise UserError(
                f"{quote(path.name)} is not read where it is: it is damaged or too large, or does not look like "
                f"Japanese study material, which {self._readable.looks}. {self._how_to_open()}"
            )

    def _outside(self) -> UserError:
        return UserError(f"That path leads outside the open folders, {self._folder_names()}. {self._how_to_open()}")

    def _not_found(self, message: str) -> UserError:
        """Over HTTP the learner's usual folders are closed, so the file may well be in one."""
        return UserError(f"{message} {self._how_to_open()}" if self._is_remote else message)

    def _how_to_open(self) -> str:
        if self._is_remote:
            return (
                f"The learner has to put the file into {self.own.named}{os.sep} on the computer that keeps the memory, "
                "which a phone cannot do. If it is attached to this chat, send its text to analyze_text, or its words "
                "to record_session."
            )
        return (
            f"If the learner wants it read, ask them to move it into {self.own.named}{os.sep} themselves. "
            "Pasted into the file manager's address bar, that path opens the folder."
        )

    def _folder_names(self) -> str:
        return ", ".join(str(folder.named) for folder in self.folders)


def _facts_of(path: Path) -> os.stat_result:
    try:
        return path.lstat()
    except (FileNotFoundError, NotADirectoryError):
        raise _Missing from None
    except OSError as error:
        raise UserError(f"{quote(path.name)} cannot be read: {error.strerror}.") from None


def _folded(name: str) -> str:
    """macOS stores が in a name as two characters."""
    return unicodedata.normalize("NFC", name).casefold()
