"""Anki's HTML, sound and cloze markup, reduced to plain text. Ruby becomes bracketed furigana.

`html.parser` is not used: it raises on `<![x]>`, and takes seconds over a long field of unclosed tags.
"""

import html
import re

_LONGEST_FIELD = 100_000
_NOTHING_TO_REMOVE = re.compile(r"[^<&\[{]*")
_COMMENT = re.compile(r"<!--.*?(?:-->|\Z)", re.DOTALL)
_HIDDEN = re.compile(r"<(script|style|rp)\b[^<>]*>.*?(?:</\1\s*>|\Z)", re.DOTALL | re.IGNORECASE)
_TAG = re.compile(r"""<(/?)([a-zA-Z][\w:-]*+)(?>"[^"<]*+"|'[^'<]*+'|[^<>])*+>""")
_SOUND = re.compile(r"\[sound:[^\[\]]*\]|\[/?anki:[^\[\]]*\]")
_CLOZE = re.compile(r"\{\{c\d+(?:,\d+)*::((?>(?!\{\{|\}\}).)*+)\}\}", re.DOTALL)
_DICTIONARY_ENTRY = re.compile(r"<li data-dictionary=[^<>]*>")
_DICTIONARY_NAME = re.compile(r"<i>\([^<>]*\)</i>")
_GLOSSES = re.compile(r'<[uo]l [^<>]*?data-sc-content="glossary"[^<>]*>.*?(?:</[uo]l>|\Z)', re.DOTALL)
_BLOCKS = {"br", "div", "p", "li", "tr", "ul", "ol", "hr", "table", "h1", "h2", "h3", "h4", "details", "summary"}
_TEXT_BY_TAG = {"ruby": " ", "rt": "[", "/rt": "]", "td": " "}
_DEEPEST_CLOZE = 5
_WRITTEN_BY_ANKI = re.compile(r"<(?:br ?/?|/div|/ruby|/span|/font)>|&nbsp;|\[sound:|\{\{c1::|<b>[^ -~]+</b>")


def is_html(rows: list[str], *, has_header: bool) -> bool:
    """Whether a list came out of Anki, or was made for it. Under a header that takes more than a stray tag."""
    marked = len(list(filter(_WRITTEN_BY_ANKI.search, rows)))
    return marked >= max(3, len(rows) / 2) if has_header else marked > 0


def plain_text(field: str, *, has_html: bool) -> str:
    """The text of a field without empty lines or runs of spaces, and with each cloze's answer filled in."""
    if _NOTHING_TO_REMOVE.fullmatch(field, 0, _LONGEST_FIELD) and field.isprintable():
        return _tidy_spaces(field[:_LONGEST_FIELD])
    text = _without_clozes(_SOUND.sub("", field[:_LONGEST_FIELD]))
    if has_html:
        text = _without_html(text)
    return "\n".join(filter(None, map(_tidy_spaces, text.splitlines())))


def _without_clozes(text: str) -> str:
    if "{{c" not in text:
        return text
    for _ in range(_DEEPEST_CLOZE):
        text = _CLOZE.sub(_cloze_answer, text)
    return text


def _cloze_answer(cloze: re.Match[str]) -> str:
    answer, _, _hint = cloze[1].partition("::")
    return answer


def _without_html(markup: str) -> str:
    markup = _COMMENT.sub("", markup)
    markup = _HIDDEN.sub("", markup)
    markup = _only_glosses(markup)
    return html.unescape(_TAG.sub(_replace_tag, markup))


def _only_glosses(markup: str) -> str:
    """Yomitan wraps a definition in the dictionary's name, tags, examples and credits."""
    before, *entries = _DICTIONARY_ENTRY.split(markup)
    parts = [before]
    for entry in entries:
        glosses = "".join(_GLOSSES.findall(entry))
        parts.append(glosses or _DICTIONARY_NAME.sub("", entry, count=1))
    return "<br>".join(parts)


def _replace_tag(tag: re.Match[str]) -> str:
    slash = tag[1]
    name = tag[2].lower()
    return "\n" if name in _BLOCKS else _TEXT_BY_TAG.get(slash + name, "")


def _tidy_spaces(line: str) -> str:
    words = line.replace("\xa0", " ").split(" ")
    return " ".join(filter(None, words)).strip()
