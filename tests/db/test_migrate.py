import pytest

from japanese_learning_mcp.db import backups, migrate
from japanese_learning_mcp.services.memory import Memory
from support import Process, dying_server, init_db, sql, tutor_on


def test_init_db_prints_the_path_and_a_second_run_changes_nothing(database):
    assert init_db(database).stdout.strip() == str(database)
    before = database.read_bytes()
    assert init_db(database).returncode == 0
    assert database.read_bytes() == before
    assert sql(database, "SELECT max(version) FROM schema_migrations") == [(migrate.latest_version(),)]


@pytest.mark.parametrize("statement", ["CREATE TABLE item_state", "INSERT INTO schema_migrations"])
def test_a_server_that_dies_mid_migration_leaves_a_file_that_the_next_one_finishes(database, statement):
    with dying_server(database, statement) as dying:
        pass
    assert dying.process.returncode == 9
    with tutor_on(database) as server:
        assert server.save("橋")["expression"] == "橋"


def not_a_database(path):
    path.write_text("単語,読み\n" * 100, encoding="utf-8")


def one_byte(path):
    path.write_bytes(b"x")


def another_programs(path):
    sql(path, "CREATE TABLE schema_migrations (version)")


def newer(path):
    with Memory(path) as memory:
        memory.open()
    sql(path, f"INSERT INTO schema_migrations VALUES ({migrate.latest_version() + 1}, '')")


@pytest.mark.parametrize(
    ("make", "cause"),
    [
        (not_a_database, "not a database"),
        (one_byte, "not a database"),
        (another_programs, "another program's database"),
        (newer, "newer version"),
    ],
)
def test_a_file_that_is_not_ours_to_change_is_named_and_left_untouched(tmp_path, make, cause):
    path = tmp_path / "other.db"
    make(path)
    before = path.read_bytes()
    with tutor_on(path) as tutor:
        assert cause in tutor.refusal("upsert_item", item_type="kanji", expression="橋")
    assert cause in init_db(path).stderr
    assert path.read_bytes() == before


def test_a_server_that_cannot_open_its_file_still_answers_and_exits_with_an_error(tmp_path):
    path = tmp_path / "other.db"
    not_a_database(path)
    before = path.read_bytes()
    with Process(path) as server:
        assert "not a database" in server.refusal("upsert_item", item_type="kanji", expression="橋")
    assert "not a database" in server.log
    assert "Traceback" not in server.log
    assert server.process.returncode == 1
    assert path.read_bytes() == before


def test_a_later_migration_is_backed_up_first_may_rebuild_a_table_and_renews_what_is_derived(
    database, tmp_path, monkeypatch
):
    with tutor_on(database) as tutor:
        tutor.save("橋")
        tutor.review("橋", 4)
    [(definition,)] = sql(database, "SELECT sql FROM sqlite_master WHERE name = 'items'")
    steps = [
        definition.replace("items", "wider", 1),
        "INSERT INTO wider SELECT * FROM items",
        "DROP TABLE items",
        "ALTER TABLE wider RENAME TO items",
        "DELETE FROM item_keys",
    ]
    script = tmp_path / "later.sql"
    script.write_text(";\n".join(steps) + ";\n", encoding="utf-8")
    version_before = migrate.latest_version()
    scripts = [*migrate.migrations(), script]
    monkeypatch.setattr(migrate, "migrations", lambda: scripts)
    with tutor_on(database) as tutor:
        assert tutor.item("橋")["mastery"]["recognition"] == 0.2
    [copy] = backups.copies_of(database, "migration")
    assert sql(copy, "SELECT max(version) FROM schema_migrations") == [(version_before,)]
