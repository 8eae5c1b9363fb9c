"""Printing HTML to PDF with a browser that is already installed."""

import os
import shutil
import subprocess
from pathlib import Path

from japanese_learning_mcp.config import BROWSER_VARIABLE
from japanese_learning_mcp.errors import UserError
from japanese_learning_mcp.files import replacing, scratch_folder

_COMMANDS = (
    "google-chrome",
    "google-chrome-stable",
    "chrome",
    "microsoft-edge",
    "msedge",
    "chromium",
    "chromium-browser",
)
_ON_WINDOWS = (
    "Google/Chrome/Application/chrome.exe",
    "Microsoft/Edge/Application/msedge.exe",
    "Chromium/Application/chrome.exe",
)
_ON_MACOS = ("Google Chrome", "Microsoft Edge", "Chromium")
_FLAGS = (
    "--headless --disable-gpu --no-first-run --no-pdf-header-footer --disable-extensions --disable-sync "
    "--disable-background-networking --disable-component-update --disable-quic --use-mock-keychain"
).split()
_TIMEOUT_SECONDS = 120


def find_browser() -> str | None:
    if chosen := os.environ.get(BROWSER_VARIABLE):
        return shutil.which(chosen)
    folders = filter(None, map(os.environ.get, ("PROGRAMFILES", "PROGRAMFILES(X86)", "LOCALAPPDATA")))
    installed = [str(Path(folder, program)) for folder in folders for program in _ON_WINDOWS]
    installed += [f"/Applications/{name}.app/Contents/MacOS/{name}" for name in _ON_MACOS]
    return next(filter(None, map(shutil.which, (*_COMMANDS, *installed))), None)


def print_to_pdf(html: str, target: Path) -> None:
    browser = find_browser()
    if browser is None:
        raise UserError(f"A PDF needs Chrome, Edge or Chromium, and none was found ({BROWSER_VARIABLE} can name one).")
    with scratch_folder(ignore_cleanup_errors=True) as folder:
        page, printed = folder / "worksheet.html", folder / "worksheet.pdf"
        page.write_text(html, encoding="utf-8")
        command = [
            browser,
            *_FLAGS,
            f"--user-data-dir={folder / 'profile'}",
            f"--print-to-pdf={printed}",
            page.as_uri(),
        ]
        # The page needs no network, and this keeps the browser's own services off it too.
        command.insert(1, "--host-resolver-rules=MAP * ~NOTFOUND")
        if hasattr(os, "geteuid") and os.geteuid() == 0:
            # Chromium does not start as root otherwise.
            command.insert(1, "--no-sandbox")
        try:
            quiet = subprocess.DEVNULL
            subprocess.run(command, stdin=quiet, stdout=quiet, stderr=quiet, timeout=_TIMEOUT_SECONDS, check=False)
        except (OSError, subprocess.TimeoutExpired) as error:
            raise UserError(f"{browser} could not print the PDF ({type(error).__name__}).") from error
        if not printed.exists():
            raise UserError(f"{browser} did not print the PDF.")
        with replacing(target) as draft:
            shutil.copyfile(printed, draft)
