import base64
import hashlib
import os
import sys
from pathlib import Path

import pytest
from mcp import MCPError

from japanese_learning_mcp.reports import pdf
from japanese_learning_mcp.services import made_files
from support import Refused, stored_items, tutor_on

pytestmark = pytest.mark.usefixtures("no_browser")


@pytest.fixture
def words(tutor):
    tutor.save("橋", "はし", meaning_en="bridge", jlpt_level="N5", tags=["town"])
    tutor.slip("橋", "古い誤り", expected_answer="橋")
    tutor.clock.advance(days=3)
    tutor.save("経済", "けいざい", meaning_en="economy", jlpt_level="N3", source="news")
    tutor.slip("橋", "新しい誤り", expected_answer="橋")
    tutor.record_session(summary="a lesson")


def text_of(made):
    return Path(made["path"]).read_text(encoding="utf-8")


def resource(tutor, uri):
    return tutor.portal.call(tutor.client.read_resource, uri).contents[0]


@pytest.mark.parametrize("kind", ["dashboard", "worksheet", "anki", "csv", "markdown", "jsonl"])
def test_a_made_file_is_on_disk_linked_and_served(tutor, words, database, kind):
    result = tutor.portal.call(tutor.client.call_tool, "make_file", {"kind": kind})
    made, link = result.structured_content, result.content[1]
    path = Path(made["path"])
    data = path.read_bytes()
    assert path.parent == database.parent / "files" / "made"
    assert (made["bytes"], made["sha256"]) == (len(data), hashlib.sha256(data).hexdigest())
    assert (link.type, link.uri, link.size) == ("resource_link", f"japanese://files/{path.name}", len(data))
    served = resource(tutor, made["uri"])
    assert served.text.encode() == data
    assert served.mime_type == link.mime_type == made_files.MEDIA_TYPES[path.suffix]
    assert "経済" in served.text


def test_a_backup_goes_among_the_backups(tutor, words, database):
    made = tutor.make_file(kind="backup", open=True)
    assert "uri" not in made
    assert "open was not used" in made["warning"]
    assert Path(made["path"]).parent == database.parent / "backups"
    assert stored_items(Path(made["path"]), "expression") == [("橋",), ("経済",)]


def test_a_worksheet_is_a_pdf_if_a_browser_prints_it(tutor, words, monkeypatch):
    page = tutor.make_file(kind="worksheet", size=1)
    assert (Path(page["path"]).suffix, len(page["questions"])) == (".html", 1)
    assert "web page" in page["warning"]
    script = r"import sys; open(sys.argv[1], 'wb').write(b'%PDF \xff %%EOF')"
    monkeypatch.setattr(pdf, "find_browser", lambda: "browser")
    monkeypatch.setattr(pdf, "_command", lambda _, page, printed, profile: [sys.executable, "-c", script, printed])
    served = resource(tutor, tutor.make_file(kind="worksheet")["uri"])
    assert (served.mime_type, base64.b64decode(served.blob)) == ("application/pdf", b"%PDF \xff %%EOF")


def test_a_worksheet_drills_when_nothing_is_due_and_its_questions_can_be_graded(tutor):
    assert "no questions" in tutor.make_file(kind="worksheet")["warning"]
    tutor.save("橋", "はし", meaning_en="bridge")
    tutor.review("橋", 5)
    made = tutor.make_file(kind="worksheet")
    assert "Nothing was due" in made["warning"]
    [question] = made["questions"]
    tutor.review(question["item_id"], 4, question["review_type"])


@pytest.mark.parametrize(
    ("name", "value", "kept", "left_out"),
    [
        ("jlpt_level", "N3", ["economy"], ["bridge", "誤り", "a lesson"]),
        ("source", "news", ["economy"], ["bridge"]),
        ("tag", "town", ["bridge", "古い誤り"], ["economy"]),
        ("since", "2026-03-04", ["economy", "新しい誤り", "a lesson"], ["bridge", "古い誤り"]),
    ],
)
def test_the_tool_and_the_command_filter_alike(tutor, words, cli, tmp_path, name, value, kept, left_out):
    notebook = text_of(tutor.make_file(kind="markdown", **{name: value}))
    assert [text for text in kept + left_out if text in notebook] == kept
    assert text_of(cli("export", "-o", tmp_path / "a.md", f"--{name.replace('_', '-')}", value)) == notebook
    assert len(tutor.make_file(kind="worksheet", **{name: value})["questions"]) == 1


def test_arguments_that_do_not_apply_are_named(tutor, words, cli, tmp_path, database):
    for kind in ("jsonl", "backup"):
        assert "Leave out tag, since" in tutor.refusal("make_file", kind=kind, tag="town", since="2026-01-01")
    with pytest.raises(Refused, match="Leave out --item-type"):
        cli("export", "-o", tmp_path / "a.jsonl", "--item-type", "kanji")
    assert '"town"' in tutor.refusal("make_file", kind="csv", tag="towns")
    assert "since" in tutor.refusal("make_file", kind="worksheet", since="last week")
    assert list(database.parent.glob("files/made/*")) == []
    assert "No item matches" in tutor.make_file(kind="csv", item_type="kanji")["warning"]
    assert "size was not used" in tutor.make_file(kind="csv", size=5)["warning"]
    assert "did not use tag" in tutor.make_file(kind="dashboard", tag="town")["warning"]
    assert "warning" not in tutor.make_file(kind="jsonl", size=0, tag="", since="", open=False)


def test_the_latest_thirty_are_kept_whatever_the_clock_says_and_nothing_else_is_deleted(tutor, put, database):
    theirs = put(database.parent / "files/made/csv-2026-03-02-1.csv")
    paths = []
    for _ in range(32):
        tutor.clock.advance(days=-1)
        paths.append(Path(tutor.make_file(kind="csv")["path"]))
    assert set(theirs.parent.iterdir()) == {theirs, *paths[2:]}


def test_a_retry_makes_no_second_file_unless_the_first_is_gone(tutor):
    first = tutor.make_file(kind="csv", idempotency_key="k")
    assert tutor.make_file(kind="csv", idempotency_key="k") == first | {"replayed": True}
    Path(first["path"]).unlink()
    assert Path(tutor.make_file(kind="csv", idempotency_key="k")["path"]).exists()


def test_the_template_serves_nothing_else(tutor, put, database):
    name = Path(tutor.make_file(kind="csv")["path"]).name
    put(database.parent / "files/a.csv")
    put(database.parent / "files/made/b.csv")
    for wrong in (
        "b.csv",
        "../a.csv",
        "..%2Fa.csv",
        "..%5Ca.csv",
        "..%2F..%2Fjapanese.db",
        f"{name}%00",
        f"made/{name}",
    ):
        with pytest.raises(MCPError):
            resource(tutor, f"japanese://files/{wrong}")


def test_a_link_under_one_of_our_names_is_not_served(tutor, put, link):
    made = tutor.make_file(kind="csv")
    Path(made["path"]).unlink()
    link(Path(made["path"]), put("private/a.csv"))
    with pytest.raises(MCPError, match="no such file"):
        resource(tutor, made["uri"])


@pytest.mark.parametrize(("all_tools", "templates"), [(True, ["japanese://files/{name}"]), (False, [])])
def test_the_template_comes_with_the_tool(database, all_tools, templates):
    with tutor_on(database, all_tools=all_tools) as tutor:
        listed = tutor.portal.call(tutor.client.list_resource_templates).resource_templates
    assert [each.uri_template for each in listed] == templates


def test_a_folder_that_cannot_be_made_is_named(tutor, put, database):
    put(database.parent / "files")
    assert f"{database.parent / 'files'} cannot be used" in tutor.refusal("make_file", kind="csv")


@pytest.mark.skipif(os.name == "nt", reason="the stand-in for a viewer is a shell script")
def test_open_hands_the_file_to_the_viewer(tutor, put, home, monkeypatch, capfd):
    viewer = put("viewer", f'#!/bin/sh\necho noise\nprintf %s "$1" > "{home}/shown"\n')
    viewer.chmod(0o700)
    monkeypatch.setenv("BROWSER", str(viewer))
    made = tutor.make_file(kind="csv", open=True)
    assert (home / "shown").read_text(encoding="utf-8") == Path(made["path"]).as_uri()
    assert capfd.readouterr().out == ""


def test_erasing_deletes_what_was_made(tutor, cli, put, database):
    change = tutor.upsert_item(item_type="phrase", expression="秘密の言葉")["change_id"]
    paths = [Path(tutor.make_file(kind=kind)["path"]) for kind in ("csv", "dashboard")]
    draft = put(paths[1].with_name(f".{paths[1].name}.0a1b2c3d.partial"))
    theirs = put(database.parent / "files/made/mine.csv")
    assert set(map(Path, cli("undo", change, "--erase")["deleted_files"])) == {*paths, draft}
    assert list(theirs.parent.iterdir()) == [theirs]
