"""Printing HTML to PDF with a browser that is already installed."""

import os
import shutil
import subprocess
import time
from collections.abc import Iterator
from pathlib import Path

from japanese_learning_mcp.config import BROWSER_VARIABLE
from japanese_learning_mcp.errors import UserError
from japanese_learning_mcp.files import copy_file, scratch_folder

_COMMANDS = (
    "google-chrome",
    "google-chrome-stable",
    "chrome",
    "microsoft-edge",
    "msedge",
    "chromium",
    "chromium-browser",
)
_WINDOWS_FOLDERS = ("PROGRAMFILES", "PROGRAMFILES(X86)", "LOCALAPPDATA")
_ON_WINDOWS = (
    "Google/Chrome/Application/chrome.exe",
    "Microsoft/Edge/Application/msedge.exe",
    "Chromium/Application/chrome.exe",
)
_ON_MACOS = ("Google Chrome", "Microsoft Edge", "Chromium")
_FLAGS = (
    "--headless --disable-gpu --no-first-run --no-pdf-header-footer --disable-extensions --disable-sync "
    "--disable-background-networking --disable-component-update --disable-quic --use-mock-keychain "
    # Under a compatibility layer, and in an administrator's terminal, the browser would start another and exit.
    "--edge-skip-compat-layer-relaunch --do-not-de-elevate"
).split()
_TIMEOUT_SECONDS = 120
_RELAUNCH_SECONDS = 30
_POLL_SECONDS = 0.1
_END_OF_PDF = b"%%EOF"


def find_browser() -> str | None:
    """The one that the environment names, or else the first Chrome, Edge or Chromium that is installed."""
    chosen = os.environ.get(BROWSER_VARIABLE)
    if chosen:
        return shutil.which(chosen)
    for candidate in _candidates():
        browser = shutil.which(candidate)
        if browser:
            return browser
    return None


def _candidates() -> Iterator[str]:
    yield from _COMMANDS
    for variable in _WINDOWS_FOLDERS:
        folder = os.environ.get(variable)
        if folder:
            for program in _ON_WINDOWS:
                yield str(Path(folder, program))
    for name in _ON_MACOS:
        yield f"/Applications/{name}.app/Contents/MacOS/{name}"


def print_to_pdf(html: str, target: Path) -> None:
    """Raises `UserError` if there is no browser, or it does not print."""
    browser = find_browser()
    if browser is None:
        raise UserError(f"A PDF needs Chrome, Edge or Chromium, and none was found ({BROWSER_VARIABLE} can name one).")
    with scratch_folder(ignore_cleanup_errors=True) as folder:
        page = folder / "worksheet.html"
        printed = folder / "worksheet.pdf"
        page.write_text(html, encoding="utf-8")
        command = _command(browser, page, printed, profile=folder / "profile")
        try:
            quiet = subprocess.DEVNULL
            ended = subprocess.run(
                command, stdin=quiet, stdout=quiet, stderr=quiet, timeout=_TIMEOUT_SECONDS, check=False
            )
        except (OSError, subprocess.TimeoutExpired) as error:
            raise UserError(f"{browser} could not print the PDF ({type(error).__name__}).") from error
        # One that exits without an error may have left the work to a second process.
        patience = _RELAUNCH_SECONDS if ended.returncode == 0 else 0
        if not _becomes_whole(printed, patience):
            raise UserError(f"{browser} did not print the PDF.")
        copy_file(printed, target)


def _becomes_whole(pdf: Path, seconds: float) -> bool:
    deadline = time.monotonic() + seconds
    while not _is_whole(pdf):
        if time.monotonic() >= deadline:
            return False
        time.sleep(_POLL_SECONDS)
    return True


def _is_whole(pdf: Path) -> bool:
    try:
        return pdf.read_bytes().rstrip().endswith(_END_OF_PDF)
    except OSError:
        # It is not there yet, or on Windows its writer still holds it.
        return False


def _command(browser: str, page: Path, printed: Path, profile: Path) -> list[str]:
    command = [browser]
    if hasattr(os, "geteuid") and os.geteuid() == 0:
        # Chromium does not start as root otherwise.
        command.append("--no-sandbox")
    # The page needs no network, and this keeps the browser's own services off it too.
    command.append("--host-resolver-rules=MAP * ~NOTFOUND")
    return [*command, *_FLAGS, f"--user-data-dir={profile}", f"--print-to-pdf={printed}", page.as_uri()]
