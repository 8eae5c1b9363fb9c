import pytest

from support import stored_items

SETTINGS = ["#separator:tab", "#html:true", "#guid column:1", "#notetype column:2"]
NOTES = ["Ab3$x9Qp!z\tBasic\t橋\tbridge", "k8]Tq2^m0L\tBasic\t箸\tchopsticks"]
ITEMS = [("橋", "bridge"), ("箸", "chopsticks")]


@pytest.mark.parametrize("line_end", ["\n", "\r\n"])
@pytest.mark.parametrize("place", [0, 1, 4, 5])
@pytest.mark.parametrize("extra", ['# 第1課の単語, "for the test', "#match scope:notetype + deck", "#later setting:x"])
def test_a_further_header_or_comment_changes_nothing(load, database, extra, place, line_end):
    lines = [*SETTINGS, *NOTES]
    lines.insert(place, extra)
    assert load(line_end.join(lines), name="notes.txt")["skipped"] == []
    assert stored_items(database, "expression", "meaning_en") == ITEMS


def test_the_other_forms_that_anki_accepts(load, database):
    lines = [
        "tags:old style",
        "# Separator : Tab",
        "",
        "#if matches:keep both",
        "#tags column:0",
        *SETTINGS[1:],
        *NOTES,
    ]
    load("\n".join(lines), name="notes.txt")
    assert stored_items(database, "expression", "meaning_en", "tags") == [(*item, ["old", "style"]) for item in ITEMS]


def test_a_guid_or_a_line_of_a_field_may_begin_like_a_comment(load, database):
    notes = [
        "#b3:x9Qp!z\tBasic\t橋\tbridge",
        '#8]Tq2^m0L\tBasic\t箸\t"chopsticks\n#1 utensil"',
        "# end",
        "x\tBasic\tno\tword",
    ]
    report = load("\n".join([*SETTINGS, *notes]), name="notes.txt")
    [bridge, chopsticks] = stored_items(database, "meaning_en")
    assert bridge == ("bridge",)
    assert "#1 utensil" in chopsticks[0]
    assert [row["row"] for row in report["skipped"]] == [9]
