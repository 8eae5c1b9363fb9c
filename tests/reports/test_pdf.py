"""Printing, with a small program in the browser's place."""

import sys

import pytest

from japanese_learning_mcp.errors import UserError
from japanese_learning_mcp.reports import pdf

PRINTS_SLOWLY = """
import sys, time
time.sleep(0.1)
with open(sys.argv[1], "wb", buffering=0) as out:
    out.write(b"%PDF-1.4 ")
    time.sleep(0.25)
    out.write(b"%%EOF\\n")
"""
RELAUNCHES = f"import subprocess, sys; subprocess.Popen([sys.executable, '-c', {PRINTS_SLOWLY!r}, sys.argv[1]])"


@pytest.fixture
def print_with(monkeypatch, tmp_path):
    def print_with_script(script):
        monkeypatch.setattr(pdf, "find_browser", lambda: "browser")
        monkeypatch.setattr(pdf, "_command", lambda _, page, printed, profile: [sys.executable, "-c", script, printed])
        pdf.print_to_pdf("<p>橋", tmp_path / "sheet.pdf")
        return (tmp_path / "sheet.pdf").read_bytes()

    return print_with_script


def test_a_browser_that_hands_over_to_another_process_is_waited_for(print_with):
    assert print_with(RELAUNCHES) == b"%PDF-1.4 %%EOF\n"


def test_half_a_pdf_from_a_browser_that_crashed_is_not_kept(print_with, tmp_path):
    with pytest.raises(UserError, match="did not print"):
        print_with("import sys; open(sys.argv[1], 'w').write('%PDF-1.4 '); sys.exit(1)")
    assert not (tmp_path / "sheet.pdf").exists()


def test_the_wait_ends(print_with, monkeypatch):
    monkeypatch.setattr(pdf, "_RELAUNCH_SECONDS", 0.1)
    with pytest.raises(UserError, match="did not print"):
        print_with("pass")
