import stat
import sys

import pytest

from japanese_learning_mcp import files

posix_only = pytest.mark.skipif(sys.platform == "win32", reason="needs POSIX permissions and links")


def test_a_failed_write_leaves_the_old_file_and_no_draft(tmp_path):
    path = tmp_path / "out" / "notes.txt"
    files.write_text(path, "old\r\n")
    with pytest.raises(RuntimeError), files.replacing(path) as draft:
        draft.write_bytes(b"half")
        raise RuntimeError
    assert path.read_bytes() == b"old\r\n"
    assert list(path.parent.iterdir()) == [path]


@posix_only
def test_a_new_file_and_its_folder_are_private(tmp_path):
    path = tmp_path / "out" / "notes.txt"
    files.write_text(path, "mine")
    assert stat.S_IMODE(path.stat().st_mode) == 0o600
    assert stat.S_IMODE(path.parent.stat().st_mode) == 0o700


@posix_only
def test_writing_through_a_link_keeps_the_link(tmp_path):
    target = tmp_path / "dotfiles.json"
    target.touch()
    link = tmp_path / "settings.json"
    link.symlink_to(target)
    files.write_text(link, "new")
    assert link.is_symlink()
    assert target.read_bytes() == b"new"
