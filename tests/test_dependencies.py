import re
import tomllib

import pytest
from packaging.requirements import Requirement

from support import ROOT


@pytest.mark.parametrize(
    ("platform", "machine", "conditional"),
    [
        ("win32", "AMD64", {"sudachipy"}),
        ("win32", "ARM64", set()),
        ("win32", "x86", {"cryptography"}),
        ("darwin", "x86_64", {"cryptography", "sudachipy"}),
        ("darwin", "arm64", {"sudachipy"}),
        ("linux", "x86_64", {"sudachipy"}),
    ],
)
def test_each_computer_is_asked_only_for_what_has_wheels(platform, machine, conditional):
    listed = tomllib.loads((ROOT / "pyproject.toml").read_text(encoding="utf-8"))["project"]["dependencies"]
    computer = {"sys_platform": platform, "platform_machine": machine, "platform_version": ""}
    asked = {each.name for each in map(Requirement, listed) if each.marker and each.marker.evaluate(computer)}
    assert asked & {"cryptography", "sudachipy"} == conditional


def test_no_pattern_repeats_a_group_possessively():
    """Python matches those wrongly before 3.11.5, and Debian 12 has 3.11.2. An atomic group does the same, rightly."""
    possessive = re.compile(r"\)(?:[*+?]|\{+[\d,]+\}+)\+")
    assert [
        path.name for path in (ROOT / "src").rglob("*.py") if possessive.search(path.read_text(encoding="utf-8"))
    ] == []
