import re

import pytest

from japanese_learning_mcp.reports.rendering import labels
from scripts.generate import generated
from support import ROOT

README = ROOT / "README.md"
PAGES = sorted((ROOT / "docs").glob("*.md"))


def text_of(page):
    return page.read_text(encoding="utf-8")


@pytest.mark.parametrize("path", generated(), ids=lambda path: path.name)
def test_generated_files_are_current(path):
    assert text_of(path) == generated()[path], "run python scripts/generate.py"


def anchors_of(page):
    """As GitHub makes them from the headings."""
    prose = re.sub(r"```.*?```", "", text_of(page), flags=re.DOTALL)
    headings = re.findall(r"^#+ (.+)", prose, re.MULTILINE)
    return [re.sub(r"[^\w -]", "", heading).lower().replace(" ", "-") for heading in headings]


def links_of(page):
    """The file and the anchor of each link within the project."""
    for target, anchor in re.findall(r"\]\((?!http)([^)#]*)#?([^)]*)\)", text_of(page)):
        yield (page.parent / target).resolve() if target else page, anchor


@pytest.mark.parametrize("page", [README, *PAGES], ids=lambda page: page.name)
def test_every_link_leads_somewhere(page):
    for target, anchor in links_of(page):
        assert target.exists()
        if anchor:
            assert anchor in anchors_of(target), target.name


def test_the_readme_links_to_every_page():
    linked = {target for target, _ in links_of(README)}
    assert [page.name for page in PAGES if page.resolve() not in linked] == []


def test_the_readme_opens_with_the_command_to_run_and_the_one_to_test():
    first_screen = text_of(README).splitlines()[:25]
    run, test = [line for line in first_screen if line.startswith("python3 -m venv ")]
    assert run.endswith("japanese-learning-mcp demo")
    assert test.endswith("-m pytest -q")


@pytest.mark.parametrize("name", ["install.md", "quickstart.zh.md"])
def test_the_steps_for_windows_have_the_readmes_command(name):
    [command] = re.findall(r"^py -m venv .+ demo$", text_of(README), re.MULTILINE)
    assert command in text_of(ROOT / "docs" / name)


@pytest.mark.parametrize(("earlier_skill", "drilled_on"), [("recognition", "2026-04-02"), ("speaking", "2026-06-19")])
def test_the_example_of_a_skills_date_under_fsrs(tutor, clock, earlier_skill, drilled_on):
    tutor.update_profile(scheduler="fsrs")
    tutor.save("猫")
    for _ in range(3):
        tutor.review("猫", 4, earlier_skill)
        clock.advance(days=10)
    tutor.review("猫", 3, "speaking")
    assert tutor.get_due_reviews()["next_due_at"].startswith("2026-06-19")
    assert tutor.get_due_reviews(review_type="speaking")["next_due_at"].startswith(drilled_on)


@pytest.mark.parametrize("page", ["cards", "dashboard", "pairing", "worksheet"])
def test_english_and_chinese_labels_take_the_same_values(page):
    chinese = labels(page, "zh")
    for name, english in labels(page, "en").items():
        assert english.count("{}") == chinese[name].count("{}"), name
