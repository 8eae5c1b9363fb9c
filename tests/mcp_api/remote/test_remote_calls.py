"""What differs when a tool is called over HTTP."""

from japanese_learning_mcp.services.chat_files import opening

WORDS = "expression,reading,meaning\n橋,はし,bridge\n川,かわ,river\n"


def test_only_the_memorys_own_folder_is_open_unless_the_learner_names_others(site, database, home, monkeypatch):
    visitor = site.paired()
    for folder in (home / "Downloads", database.parent / "files"):
        folder.mkdir()
        (folder / f"{folder.name}.csv").write_text(WORDS, encoding="utf-8")
        (folder / f"{folder.name}.txt").write_text("橋をわたる。", encoding="utf-8")
    assert "Downloads" not in str(visitor.import_items())
    assert "outside" in visitor.refusal("import_items", path=str(home / "Downloads" / "Downloads.csv"))
    assert "outside" in visitor.refusal("analyze_text", path=str(home / "Downloads" / "Downloads.txt"))
    visitor.import_items(path="files.csv")
    assert visitor.found("はし") == ["橋"]
    monkeypatch.setenv("JAPANESE_LEARNING_MCP_FOLDERS", str(home / "Downloads"))
    assert "Downloads.csv" in str(visitor.import_items())


def test_the_tutor_is_not_sent_to_folders_that_are_closed(site):
    visitor = site.paired()
    assert "Downloads" not in str(visitor.ask("tools/list"))
    for tool, path in [("import_items", "*.apkg"), ("import_items", "words.csv"), ("analyze_text", "/uploads/a.txt")]:
        assert "which a phone cannot do" in visitor.refusal(tool, path=path)


def test_a_made_file_is_not_opened_and_can_be_fetched(site, monkeypatch):
    shown = []
    monkeypatch.setattr(opening, "show", shown.append)
    visitor = site.paired()
    visitor.save("橋", "はし")
    made = visitor.make_file(kind="csv", open=True)
    assert shown == []
    assert "not opened" in made["warning"]
    assert "a phone cannot open" in visitor.make_file(kind="anki")["advice"]
    assert "橋" in visitor.ask("resources/read", uri=made["uri"])["result"]["contents"][0]["text"]


def test_the_flashcards_are_on_offer(site):
    visitor = site.paired()
    (tool,) = [each for each in visitor.ask("tools/list")["result"]["tools"] if each["name"] == "show_cards"]
    (page,) = visitor.ask("resources/read", uri=tool["_meta"]["ui"]["resourceUri"])["result"]["contents"]
    assert page["mimeType"] == "text/html;profile=mcp-app"


def test_a_long_import_that_reports_progress_is_answered(site):
    answer = site.paired().ask(
        "tools/call", name="import_items", arguments={"list": ["n5-words"]}, _meta={"progressToken": 1}
    )
    assert not answer["result"].get("isError")
