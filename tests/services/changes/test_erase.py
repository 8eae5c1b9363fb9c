import pytest

SECRET = "秘密のパスワードは swordfish"


WRITES = {
    "item": lambda t: t.upsert_item(item_type="phrase", expression=SECRET, notes=SECRET * 150, tags=[SECRET], example=SECRET, idempotency_key="a")["change_id"],
    "edit": lambda t: t.upsert_item(item_type="vocabulary", expression="橋", notes=SECRET, source=SECRET)["change_id"],
    "review": lambda t: t.review("橋", 1, "recall", user_answer=SECRET, notes=SECRET)["review"]["id"],
    "filed mistake": lambda t: t.review("橋", 1, "recall", user_answer=SECRET, idempotency_key="a")["mistake_id"],
    "mistake": lambda t: t.slip("橋", SECRET, confused_with=SECRET)["mistake"]["id"],
    "session": lambda t: t.record_session(summary=SECRET)["session_id"],
    "relation": lambda t: t.add_relation(from_item_id="橋", to_item_id="箸", relation_type="contains", explanation=SECRET)["relation"]["id"],
    "profile": lambda t: t.update_profile(add_note=SECRET)["change_id"],
}  # fmt: skip


@pytest.mark.parametrize("undone_first", [False, True])
@pytest.mark.parametrize("kind", WRITES)
def test_erased_text_is_nowhere_in_the_files_bytes_and_its_backups_are_named(tutor, cli, database, kind, undone_first):
    tutor.save("橋")
    tutor.save("箸")
    target = WRITES[kind](tutor)
    later = tutor.upsert_item(
        item_type="vocabulary", expression="橋", notes="later", source="later", idempotency_key="b"
    )
    copy = cli("backup")["path"]
    if undone_first:
        cli("undo", target)
    report = cli("undo", target, "--erase")
    assert [path for path in report["backups"] if "daily" not in path] == [copy]
    assert report["still_in_use"] == []
    assert not [
        part for part in ("秘密", "swordfish", "パスワード", "ぱすわ") if part.encode() in database.read_bytes()
    ]
    retried = tutor.upsert_item(
        item_type="vocabulary", expression="橋", notes="later", source="later", idempotency_key="b"
    )
    assert retried["change_id"] == later["change_id"]
    assert retried["replayed"] is True


@pytest.mark.parametrize("undone_first", [False, True])
@pytest.mark.parametrize("kind", ["examples", "relations"])
def test_erase_wipes_the_twins_that_were_shown_as_one_row(tutor, cli, database, kind, undone_first):
    tutor.save("犬")
    for word, text in (("猫", SECRET), ("ねこ", SECRET.replace("パスワード", "ぱすわーど"))):
        tutor.save(word, **({"example": text} if kind == "examples" else {}))
        if kind == "relations":
            for explanation in (text, f"{text}!"):
                tutor.add_relation(
                    from_item_id=word, to_item_id="犬", relation_type="similar_to", explanation=explanation
                )
    tutor.merge_items(keep_item_id="猫", merge_item_id="ねこ")
    [shown] = tutor.get_item(item_id="猫")[kind]
    if undone_first:
        cli("undo", shown["id"])
    cli("undo", shown["id"], "--erase")
    assert b"swordfish" not in database.read_bytes()


def test_erasing_one_row_of_an_undone_change_spares_its_other_rows(tutor, cli, database):
    items = [{"item_type": "vocabulary", "expression": word} for word in ("猫", "犬")]
    saved = tutor.record_session(items=[items[0] | {"example": SECRET}, items[1] | {"example": "犬がいる。"}])
    [example] = tutor.get_item(item_id="猫")["examples"]
    cli("undo", saved["change_id"])
    cli("undo", example["id"], "--erase")
    assert b"swordfish" not in database.read_bytes()
    assert "犬がいる。".encode() in database.read_bytes()


def test_erase_names_the_later_change_that_copied_the_text(tutor, cli):
    tutor.save("分かる", notes="mine")
    tutor.save("わかる")
    edit = tutor.upsert_item(item_type="vocabulary", expression="わかる", notes=SECRET)
    merge = tutor.merge_items(keep_item_id="分かる", merge_item_id="わかる")
    assert cli("undo", edit["change_id"], "--erase")["still_in_use"] == [
        {"change_id": merge["change_id"], "text": SECRET}
    ]
