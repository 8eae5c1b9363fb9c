import re

import pytest

TEXT = "a\x1b[2Jb\x9bc\rd\x07e"


@pytest.fixture(autouse=True)
def text_everywhere(tutor):
    tutor.update_profile(add_note=TEXT)
    tutor.save("橋", "はし", meaning_en=TEXT, notes=TEXT, tags=[TEXT], source=TEXT, example=TEXT)
    tutor.slip("橋", TEXT, confused_with=TEXT, expected_answer="橋", explanation=TEXT)
    tutor.record_session(summary=TEXT)


@pytest.mark.parametrize(
    "command", ["export x.csv", "export x.md", "export x.txt", "dashboard x.html", "worksheet x.html"]
)
def test_control_characters_are_spelled_out(cli, tmp_path, command):
    name, file = command.split()
    cli(name, "-o", tmp_path / file)
    written = (tmp_path / file).read_bytes().decode()
    assert re.findall("[\x1b\x9b\x07]|\rd", written) == []
    assert "\\x1b" in written


def test_jsonl_keeps_them(cli, tmp_path):
    cli("export", "-o", tmp_path / "x.jsonl")
    assert "a\\u001b[2Jb\x9bc\\rd" in (tmp_path / "x.jsonl").read_text(encoding="utf-8")
