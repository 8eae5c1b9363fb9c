"""Templates, which escape everything by default, and their labels."""

import json
import tomllib
from pathlib import Path
from typing import Any

import jinja2

from japanese_learning_mcp.errors import printable, printable_json
from japanese_learning_mcp.japanese.languages import language_of

_TEMPLATES = Path(__file__).with_name("templates")
_LABELS = Path(__file__).with_name("labels")
_LANGUAGE_TAGS = {"zh": "zh-Hans", "en": "en", "ja": "ja"}


def render(template: str, language: str | None, **values: Any) -> str:
    """A page in Chinese for a learner whose language is zh, and otherwise in English. Its labels are `t`."""
    page_language = "zh" if language == "zh" else "en"
    environment = jinja2.Environment(
        loader=jinja2.FileSystemLoader(_TEMPLATES),
        autoescape=True,
        finalize=_shown,
        undefined=jinja2.StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    environment.filters |= {"lang": _language_tag, "number": "{:,}".format}
    environment.policies["json.dumps_function"] = _script_data
    words = labels(Path(template).stem, page_language)
    return environment.get_template(template).render(page_language=_LANGUAGE_TAGS[page_language], t=words, **values)


def labels(page: str, language: str) -> dict[str, str]:
    """The fixed texts of a page, by name."""
    pairs: dict[str, list[str]] = {}
    for name in ("terms", page):
        pairs |= tomllib.loads((_LABELS / f"{name}.toml").read_text(encoding="utf-8"))
    return {name: chinese if language == "zh" else english for name, (english, chinese) in pairs.items()}


def _shown(value: object) -> object:
    # Markup is a subclass of `str`, and is made of values that have been through here.
    return printable(value) if type(value) is str else value


def _script_data(value: object, **_: object) -> str:
    return printable_json(json.dumps(value, ensure_ascii=False, separators=(",", ":")))


def _language_tag(text: str, bare_kanji: str = "zh") -> str:
    """The same character is drawn differently in Japanese and Chinese fonts, so each text says which it is."""
    return _LANGUAGE_TAGS[language_of(text) or bare_kanji]
