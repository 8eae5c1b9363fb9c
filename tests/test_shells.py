import json
import os
import shutil
import subprocess
import sys

import pytest

from japanese_learning_mcp.shells import posix_line, windows_line
from terminal import AWKWARD_NAME, has_powershell, type_in

PLAIN_IN_QUOTES = ["-P", "--plain", "two  spaces", "日语", "a&b", "it's", "a^b;c,d=e#"]
NEVER_LITERAL = ["$HOME", "%OS%", "a`nb", "“一”", AWKWARD_NAME]
TEXTS = [*PLAIN_IN_QUOTES, *NEVER_LITERAL]
ECHO = "import json, os, sys; print(json.dumps([os.environ.get('MEMORY'), *sys.argv[1:]]))"
POWERSHELL = "powershell" if has_powershell() else shutil.which("pwsh")


@pytest.fixture
def echo(tmp_path):
    """The words that start a program which prints its variable and its arguments."""
    script = tmp_path / "echo.py"
    script.write_text(ECHO, encoding="utf-8")
    return [sys.executable, str(script)]


@pytest.mark.skipif(os.name == "nt", reason="POSIX shells")
@pytest.mark.parametrize("shell", ["sh", "bash"])
def test_a_posix_shell_passes_every_character_on_and_keeps_no_variable(echo, shell):
    texts = [*TEXTS, 'a"b', "a\\b", "~", "*"]
    line = posix_line([*echo, *texts], {"MEMORY": AWKWARD_NAME})
    printed = subprocess.check_output([shell, "-c", f'{line}; printf %s "$MEMORY"'])
    assert json.loads(printed) == [AWKWARD_NAME, *texts]


@pytest.mark.parametrize(
    ("words", "variables", "line"),
    [
        ([r"C:\小明\python.exe", "undo", "01-a"], {}, r"C:\小明\python.exe undo 01-a"),
        ([r"C:\python.exe", "restore", r"C:\a b&c.db"], {}, r'C:\python.exe restore "C:\a b&c.db"'),
        ([r"C:\a b\python.exe", "doctor", "--repair"], {}, r'''powershell -NoProfile -Command "& 'C:\a b\python.exe' doctor --repair"'''),
        ([r"C:\python.exe", "restore", "FILE"], {"DB": r"D:\it's.db"}, r'''powershell -NoProfile -Command "Set-Item Env:DB 'D:\it''s.db'; & 'C:\python.exe' restore 'FILE'"'''),
        ([r"C:\python.exe", r"C:\$a"], {}, r'''powershell -NoProfile -Command "& 'C:\python.exe' ('C:\'+[char]36+'a')"'''),
    ],
)  # fmt: skip
def test_a_windows_line_is_plain_where_both_shells_read_it_alike(words, variables, line):
    assert windows_line(words, variables) == line


WINDOWS_CASES = pytest.mark.parametrize(
    ("texts", "variables"), [(PLAIN_IN_QUOTES, {}), (TEXTS, {"MEMORY": AWKWARD_NAME})], ids=["plain", "awkward"]
)


@pytest.mark.skipif(os.name != "nt", reason="cmd")
@WINDOWS_CASES
def test_cmd_passes_every_character_on(echo, tmp_path, texts, variables):
    printed = type_in(windows_line([*echo, *texts], variables), tmp_path)
    assert json.loads(printed) == [variables.get("MEMORY"), *texts]


@pytest.mark.skipif(os.name != "nt", reason="cmd")
def test_cmd_hands_powershell_its_script_untouched(echo, tmp_path):
    line = windows_line(["python.exe", *TEXTS], {"MEMORY": AWKWARD_NAME})
    printed = type_in(line.replace("powershell", subprocess.list2cmdline(echo), 1), tmp_path)
    assert json.loads(printed) == [None, "-NoProfile", "-Command", line.split('"')[1]]


@pytest.mark.skipif(not POWERSHELL, reason="no PowerShell")
@WINDOWS_CASES
def test_powershell_passes_every_character_on_and_keeps_no_variable(echo, tmp_path, texts, variables):
    line = windows_line([*echo, *texts], variables)
    if POWERSHELL != "powershell":
        line = f"Set-Alias powershell '{POWERSHELL}'; {line}"
    typed = tmp_path / "typed.ps1"
    typed.write_text(f"{line}\n$env:MEMORY\n", encoding="utf-8-sig")
    command = [POWERSHELL, "-NoProfile", "-ExecutionPolicy", "Bypass", "-File", typed]
    printed = subprocess.check_output(command, env={**os.environ, "POWERSHELL_TELEMETRY_OPTOUT": "1"})
    assert json.loads(printed) == [variables.get("MEMORY"), *texts]
