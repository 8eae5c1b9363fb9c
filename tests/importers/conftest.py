import pytest


@pytest.fixture
def load(tmp_path, cli):
    """Save text as a file, import it and return the report."""

    def write_and_import(text, *flags, encoding="utf-8", name="list.csv"):
        (tmp_path / name).write_bytes(text.encode(encoding))
        return cli("import", tmp_path / name, *flags)

    return write_and_import
