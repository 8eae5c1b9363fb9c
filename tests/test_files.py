import os
import stat
import sys
from pathlib import Path

import pytest

from japanese_learning_mcp import files
from support import Refused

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


@pytest.mark.skipif(sys.platform != "win32", reason="only Windows locks an open file")
def test_a_target_that_another_program_has_open_is_named(tutor, cli, tmp_path):
    tutor.save("橋")
    path = tmp_path / "out" / "words.csv"
    cli("export", "-o", path)
    with path.open("rb"), pytest.raises(Refused, match=r"Cannot replace .*out.words\.csv: .*Excel.* Close it"):
        cli("export", "-o", path)
    assert list(path.parent.iterdir()) == [path]


@pytest.mark.skipif(sys.platform != "win32", reason="only Windows has this trap")
def test_no_folder_gets_the_mode_that_locks_out_a_user_who_is_not_elevated(cli, database, monkeypatch):
    modes = {}
    real_mkdir = os.mkdir

    def mkdir(path, mode=0o777):
        modes[Path(path)] = mode
        real_mkdir(path, mode)

    monkeypatch.setattr(os, "mkdir", mkdir)
    cli("setup", "cursor")
    cli("backup")
    assert {database.parent, database.parent / "backups"} < modes.keys()
    assert 0o700 not in modes.values()


def test_a_file_that_cannot_be_made_is_named_and_not_its_draft(tmp_path):
    (tmp_path / "file").touch()
    path = tmp_path / "file" / "notes.txt"
    with pytest.raises(OSError) as raised:
        files.write_text(path, "mine")
    assert raised.value.filename == str(path)
