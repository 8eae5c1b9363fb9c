def test_an_undo_and_what_it_undid_are_both_marked(tutor, cli):
    change_id = tutor.upsert_item(item_type="vocabulary", expression="猫")["change_id"]
    cli("undo", change_id)
    undo, saving = cli("history", as_json=False).splitlines()
    assert undo.endswith(f"undid {change_id}")
    assert change_id in saving
    assert saving.endswith("(undone)")
