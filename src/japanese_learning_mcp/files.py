"""Writing files so that they are private and never half-written."""

import os
import shutil
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from .errors import StorageError

PARTIAL_SUFFIX = ".partial"
# On Windows, 0o700 replaces the inherited permissions by the owner's. In an administrator's terminal the owner is the
# Administrators group, so the user's own programs would be locked out.
_FOLDER_MODE = 0o777 if os.name == "nt" else 0o700


def make_folder(folder: Path) -> None:
    """Create it unless it exists: private to this user, or on Windows with its parent's permissions."""
    folder.mkdir(mode=_FOLDER_MODE, parents=True, exist_ok=True)


def unused_path(path: Path) -> Path:
    """`path`, or else the first free one of name.2.ext, name.3.ext and so on."""
    candidate = path
    number = 1
    while candidate.exists():
        number += 1
        candidate = path.with_suffix(f".{number}{path.suffix}")
    return candidate


def create_private(path: Path) -> None:
    """Make a new, empty file that only this user can read, and its folder."""
    make_folder(path.parent)
    os.close(os.open(path, os.O_CREAT | os.O_EXCL | os.O_WRONLY, 0o600))


@contextmanager
def draft_beside(path: Path) -> Iterator[Path]:
    """Yield an empty, hidden and private file, which is deleted afterwards unless it has been moved."""
    draft = path.with_name(f".{path.name}.{os.urandom(4).hex()}{PARTIAL_SUFFIX}")
    try:
        create_private(draft)
    except OSError as error:
        # The draft's name would mean nothing to the reader.
        raise OSError(error.errno, error.strerror, str(path)) from error
    try:
        yield draft
    finally:
        draft.unlink(missing_ok=True)


@contextmanager
def replacing(path: Path) -> Iterator[Path]:
    """Yield an empty private file that takes the place of `path` only if the block succeeds."""
    path = path.resolve()
    with draft_beside(path) as draft:
        yield draft
        with draft.open("rb+") as written:
            os.fsync(written.fileno())
        try:
            draft.replace(path)
        except PermissionError as error:
            raise StorageError(
                f"Cannot replace {path}: it is open in another program, such as Excel, or is read-only. "
                "Close it, and try again."
            ) from error


@contextmanager
def scratch_folder(*, ignore_cleanup_errors: bool = False) -> Iterator[Path]:
    """A private folder that is removed afterwards."""
    with tempfile.TemporaryDirectory(
        prefix="japanese-learning-mcp-", ignore_cleanup_errors=ignore_cleanup_errors
    ) as name:
        yield Path(name)


def write_text(path: Path, text: str) -> None:
    """Write UTF-8, whole or not at all, with the line endings that `text` has."""
    with replacing(path) as draft:
        draft.write_text(text, encoding="utf-8", newline="")


def copy_file(source: Path, target: Path) -> None:
    """Copy the contents, whole or not at all."""
    with replacing(target) as draft:
        shutil.copyfile(source, draft)
