"""Anki's HTML, sound and cloze markup, reduced to plain text. Ruby becomes bracketed furigana."""

import html
import re

_LONGEST_FIELD = 100_000
_COMMENT = re.compile(r"<!--.*?(?:-->|\Z)", re.DOTALL)
_HIDDEN = re.compile(r"<(script|style|rp)\b[^<>]*>.*?(?:</\1\s*>|\Z)", re.DOTALL | re.IGNORECASE)
_TAG = re.compile(r"""<(/?)([a-zA-Z][\w:-]*+)(?:"[^"<]*+"|'[^'<]*+'|[^<>])*+>""")
_SOUND = re.compile(r"\[sound:[^\[\]]*\]|\[/?anki:[^\[\]]*\]")
_CLOZE = re.compile(r"\{\{c\d+(?:,\d+)*::((?:(?!\{\{|\}\}).)*+)\}\}", re.DOTALL)
_DICTIONARY_ENTRY = re.compile(r"<li data-dictionary=[^<>]*>")
_DICTIONARY_NAME = re.compile(r"<i>\([^<>]*\)</i>")
_GLOSSES = re.compile(r'<[uo]l [^<>]*?data-sc-content="glossary"[^<>]*>.*?(?:</[uo]l>|\Z)', re.DOTALL)
_BLOCKS = {"br", "div", "p", "li", "tr", "ul", "ol", "hr", "table", "h1", "h2", "h3", "h4", "details", "summary"}
_RUBY = {"ruby": " ", "rt": "[", "/rt": "]", "td": " "}
_DEEPEST_CLOZE = 5


def plain_text(field: str, *, has_html: bool) -> str:
    text = _SOUND.sub("", field[:_LONGEST_FIELD])
    for _ in range(_DEEPEST_CLOZE if "{{c" in text else 0):
        text = _CLOZE.sub(lambda cloze: cloze[1].partition("::")[0], text)
    if has_html:
        text = _only_glosses(_HIDDEN.sub("", _COMMENT.sub("", text)))
        text = html.unescape(_TAG.sub(_replace_tag, text))
    lines = (" ".join(filter(None, line.replace("\xa0", " ").split(" "))).strip() for line in text.splitlines())
    return "\n".join(filter(None, lines))


def _only_glosses(markup: str) -> str:
    """Yomitan wraps a definition in the dictionary's name, tags, examples and credits."""
    before, *entries = _DICTIONARY_ENTRY.split(markup)
    glosses = ("".join(_GLOSSES.findall(entry)) or _DICTIONARY_NAME.sub("", entry, count=1) for entry in entries)
    return "<br>".join([before, *glosses])


def _replace_tag(tag: re.Match[str]) -> str:
    name = tag[2].lower()
    return "\n" if name in _BLOCKS else _RUBY.get(tag[1] + name, "")
