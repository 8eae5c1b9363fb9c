def test_a_symmetric_relation_is_one_row_with_its_ids_in_order(tutor):
    first = tutor.save("見落とす")
    second = tutor.save("見逃す")
    made = tutor.add_relation(from_item_id="見逃す", to_item_id="見落とす", relation_type="confusable_with")
    again = tutor.add_relation(from_item_id="見落とす", to_item_id="見逃す", relation_type="confusable_with")
    assert made["action"] == "created"
    assert again["action"] == "existing"
    assert made["relation"] == again["relation"]
    assert [made["relation"]["from_item_id"], made["relation"]["to_item_id"]] == sorted([first["id"], second["id"]])
    explained = tutor.add_relation(
        from_item_id="見落とす", to_item_id="見逃す", relation_type="confusable_with", explanation="x"
    )
    assert explained["action"] == "updated"
    assert explained["relation"]["id"] == made["relation"]["id"]


def test_a_directed_relation_has_two_directions_and_none_to_itself(tutor):
    tutor.save("開ける")
    tutor.save("開く")
    for start, end in [("開ける", "開く"), ("開く", "開ける")]:
        made = tutor.add_relation(from_item_id=start, to_item_id=end, relation_type="transitive_of")
        assert made["action"] == "created"
        assert made["relation"]["from_expression"] == start
    assert "itself" in tutor.refusal("add_relation", from_item_id="開く", to_item_id="開く", relation_type="similar_to")
