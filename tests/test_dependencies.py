import re
import tomllib
import tracemalloc

import pytest
from packaging.requirements import Requirement

from japanese_learning_mcp.importers.lists import delimited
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


def possessive_groups(source):
    """How each group that is repeated possessively opens."""
    for repeat in re.finditer(r"\)(?:[*+?]|\{+[\d,]+\}+)\+", source):
        before = re.sub(r"\\.|\[(?:\\.|[^\]\n])*\]", "", source[: repeat.start()])
        depth = 1
        for place in reversed(range(len(before))):
            depth += {")": 1, "(": -1}.get(before[place], 0)
            if depth == 0:
                break
        yield before[place : place + 3]


def test_only_atomic_groups_are_repeated_possessively():
    """Python matches any other wrongly before 3.11.5, and Debian 12 has 3.11.2."""
    assert list(possessive_groups(r"(?>a(?:b)[(]\()*+ (?:(?>a)){2,}+ (a)++")) == ["(?>", "(?:", "(a"]
    for path in (ROOT / "src").rglob("*.py"):
        assert set(possessive_groups(path.read_text(encoding="utf-8"))) <= {"(?>"}, path.name


def test_such_a_repeat_keeps_nothing_for_each_round():
    rows = "橋,はし;" * 200_000
    tracemalloc.start()
    try:
        assert delimited._ROWS_IN_ONE_LINE.fullmatch(rows)
        _, peak = tracemalloc.get_traced_memory()
    finally:
        tracemalloc.stop()
    assert peak < 1_000_000
