from benchmarks import load


def test_servers_an_import_backups_and_kills_lose_and_double_nothing(database, tmp_path):
    words = tmp_path / "words.csv"
    words.write_text("".join(f"語{number},ご,word\n" for number in range(500)), encoding="utf-8")
    outcome = load.run(database, [words], on_stdio=2, on_http=2, kills_each=1)
    assert outcome.errors == []
    assert outcome.kills == 4
    assert 0 < outcome.calls_over_http < outcome.calls
    assert outcome.acknowledged
    assert outcome.backups
