import pytest

from japanese_learning_mcp.cli.destinations import output_path
from japanese_learning_mcp.errors import UserError


def test_the_live_database_is_no_output_under_any_name(tmp_path):
    database = tmp_path / "live.db"
    database.touch()
    other_name = tmp_path / "page.html"
    other_name.hardlink_to(database)
    for path in (database, other_name):
        with pytest.raises(UserError, match="the live database"):
            output_path(str(path), database)
