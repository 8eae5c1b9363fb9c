"""Markdown's emphasis, code, links and HTML, reduced to the text that they show."""

import re

from japanese_learning_mcp.importers.fields.markup import plain_text

_ANY_MARKUP = re.compile(r"[*_`\[<&\\]|~~|==")
_VERBATIM = re.compile(r"\\([!-/:-@\[-`{-~])|(?<!`)(`{1,3})(?!`)(.{1,2000}?)\2")
# Only an address makes a link: 鏡[かがみ](mirror) is a word with its reading and meaning.
_ADDRESS = r"\((?:https?:|[#./]|[\w%-]+[./]\w)(?>[^()]|\([^()]*\)){0,2000}+\)"
_IMAGE = re.compile(rf"!\[[^\[\]]*\]{_ADDRESS}|!\[\[[^\[\]]*\]\]|\[\^\w+\]")
_LINK = re.compile(rf"\[((?>[^\[\]]|\[[^\[\]]*\])*+)\]{_ADDRESS}|\[\[(?:[^\[\]|]*\|)?([^\[\]|]+)\]\]")
_EMPHASES = (
    re.compile(r"\*\*(?=[^\s])(.{1,2000}?)\*\*"),
    re.compile(r"\*(?=[^\s*])([^*]+)(?<=\S)\*"),
    # A row of underscores is a gap to fill in, and tildes within a cell belong to a pattern.
    re.compile(r"(?<!\w)__?(?=[^\s_])([^_]+)(?<=\S)__?(?!\w)"),
    re.compile(r"^~~([^~]+)~~$"),
    re.compile(r"==(?=[^\s=>])([^=]+)(?<=\S)=="),
)
_TAGS = "a|audio|b|big|br|center|code|del|details|div|em|font|i|img|ins|kbd|li|mark|ol|p|rb|rp|rt|ruby|s|small|source"
_MORE_TAGS = "span|strong|sub|summary|sup|u|ul"
# Grammar notes write <verb> or <N>, and mean it as text.
_NO_TAG = re.compile(rf"<(?!/?(?:{_TAGS}|{_MORE_TAGS}|BR)[\s/>])")
_LONGEST_MARKED_UP = 20_000


def text_of(markdown: str) -> str:
    """`<br>` becomes a line break, and ruby bracketed furigana."""
    if len(markdown) > _LONGEST_MARKED_UP or not _ANY_MARKUP.search(markdown):
        return markdown
    text = _VERBATIM.sub(_as_entities, markdown.strip())
    text = _IMAGE.sub("", text)
    text = _LINK.sub(r"\1\2", text)
    for emphasis in _EMPHASES:
        text = emphasis.sub(r"\1", text)
    return plain_text(_NO_TAG.sub("&lt;", text), has_html=True)


def _as_entities(verbatim: re.Match[str]) -> str:
    """As entities its signs pass every later step, and the last one turns them back."""
    text = verbatim[1] or verbatim[3]
    return re.sub(r"[*_\[<&~=]", lambda sign: f"&#{ord(sign[0])};", text)
