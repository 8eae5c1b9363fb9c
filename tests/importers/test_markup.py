import pytest

from japanese_learning_mcp.importers.fields.markup import plain_text


@pytest.mark.parametrize(
    ("field", "text"),
    [
        ("<div>one</div><div><br></div><P>two&nbsp; three</P>", "one\ntwo three"),
        ("<ruby>橋<rp>(</rp><rt>はし</rt><rp>)</rp></ruby>", "橋[はし]"),
        ("橋<!-- <b>old</b> --><script>alert('<b>')</script>[sound:a.mp3]", "橋"),
        ("駅{{c1::で{{c2::会う::verb}}}}", "駅で会う"),
        ('<li data-dictionary="J"><i>(★, J)</i> overlook</li>', "overlook"),
        ("a < b &lt;i&gt; <![x]>", "a < b <i> <![x]>"),
    ],
)
def test_a_field_is_reduced_to_the_text_that_its_card_shows(field, text):
    assert plain_text(field, has_html=True) == text


def test_without_html_only_ankis_own_markup_goes():
    assert plain_text("<b>橋</b> &amp;[sound:a.mp3]", has_html=False) == "<b>橋</b> &amp;"
