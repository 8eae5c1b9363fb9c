import pytest

from japanese_learning_mcp import config
from japanese_learning_mcp.errors import UserError


@pytest.mark.parametrize("value", ["~/my words.db", '"~/my words.db"', " ~/my words.db "])
def test_a_chosen_path_may_have_a_tilde_quotes_or_stray_spaces(home, monkeypatch, value):
    monkeypatch.setenv(config.DB_VARIABLE, value)
    assert config.database_path() == home / "my words.db"


def test_only_a_checkout_keeps_the_memory_beside_its_source(home, tmp_path, monkeypatch):
    root = tmp_path.resolve()
    monkeypatch.delenv(config.DB_VARIABLE)
    monkeypatch.setattr(config, "__file__", str(root / "src" / "japanese_learning_mcp" / "config.py"))
    assert config.database_path() == home / ".japanese-learning-mcp" / "japanese_learning.db"
    (root / "pyproject.toml").touch()
    assert config.database_path() == root / "data" / "japanese_learning.db"


def test_an_unknown_choice_of_tools_is_refused(monkeypatch):
    monkeypatch.setenv(config.TOOLS_VARIABLE, "everything")
    with pytest.raises(UserError, match="all or core"):
        config.offers_all_tools()
