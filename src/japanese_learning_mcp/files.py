"""Writing files so that they are private and never half-written."""

import os
import shutil
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

PARTIAL_SUFFIX = ".partial"


def make_folder(folder: Path) -> None:
    """Create it, private to this user, unless it exists."""
    folder.mkdir(mode=0o700, parents=True, exist_ok=True)


def unused_path(path: Path) -> Path:
    """`path`, or else the first free one of name.2.ext, name.3.ext and so on."""
    candidate = path
    number = 1
    while candidate.exists():
        number += 1
        candidate = path.with_suffix(f".{number}{path.suffix}")
    return candidate


@contextmanager
def replacing(path: Path) -> Iterator[Path]:
    """Yield an empty private file that takes the place of `path` only if the block succeeds."""
    path = path.resolve()
    make_folder(path.parent)
    handle, name = tempfile.mkstemp(dir=path.parent, prefix=f".{path.name}.", suffix=PARTIAL_SUFFIX)
    os.close(handle)
    draft = Path(name)
    try:
        yield draft
        with draft.open("rb+") as written:
            os.fsync(written.fileno())
        draft.replace(path)
    finally:
        draft.unlink(missing_ok=True)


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
