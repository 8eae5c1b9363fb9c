import re

import pytest

from japanese_learning_mcp.reports.rendering import labels
from scripts.generate import generated
from support import ROOT


@pytest.mark.parametrize("path", generated(), ids=lambda path: path.name)
def test_generated_files_are_current(path):
    assert path.read_text(encoding="utf-8") == generated()[path], "run python scripts/generate.py"


def test_every_link_between_the_pages_leads_somewhere():
    for page in (ROOT / "README.md", *(ROOT / "docs").glob("*.md")):
        for target, anchor in re.findall(r"\]\((?!http)([^)#]+)#?([^)]*)\)", page.read_text(encoding="utf-8")):
            assert (page.parent / target).exists(), f"{page.name}: {target}"
            if anchor:
                headings = re.findall(r"^#+ (.+)", (page.parent / target).read_text(encoding="utf-8"), re.MULTILINE)
                assert anchor in [re.sub(r"[^\w -]", "", heading).lower().replace(" ", "-") for heading in headings]


@pytest.mark.parametrize("page", ["cards", "dashboard", "pairing", "worksheet"])
def test_english_and_chinese_labels_take_the_same_values(page):
    chinese = labels(page, "zh")
    for name, english in labels(page, "en").items():
        assert english.count("{}") == chinese[name].count("{}"), name
