from benchmarks import load


def test_servers_an_import_backups_and_kills_lose_and_double_nothing(database, tmp_path):
    words = tmp_path / "words.csv"
    words.write_text("".join(f"語{number},ご,word\n" for number in range(500)), encoding="utf-8")
    outcome = load.run(database, [words], servers=3, kills=3)
    assert outcome.errors == []
    assert outcome.kills == 3
    assert outcome.acknowledged
    assert outcome.backups
