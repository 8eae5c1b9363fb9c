"""The page in a real browser, through the TLS proxy."""

from urllib.parse import parse_qsl, urlsplit

import pytest

from support import PHONE
from tunnel import proxy

MARKUP = '"><img src=x onerror="window.attacked=1">{{7*7}}\u202e'


@pytest.fixture
def opened(browser, tunnelled, certificate):
    """A phone's browser on the page, for a client at another origin, whose own server answers anything with 404."""
    with tunnelled("tunnel.test", allow=["chat.test"]) as site, proxy(certificate) as chat:
        chat.forwards_to = site.port
        chat.overwrites = {"host": "localhost"}
        visitor = site.visitor(f"https://chat.test:{chat.server_port}/back", client_name=MARKUP + "w" * 5000)
        page = browser.new_page(ignore_https_errors=True, **PHONE)
        page.goto(site.origin + visitor.authorize().url.raw_path.decode())
        yield page, visitor
        page.close()


def returned_with(page, visitor):
    page.wait_for_url(f"{visitor.redirect}?*")
    return dict(parse_qsl(urlsplit(page.url).query))


def test_a_wrong_code_is_explained_and_the_right_one_returns_to_the_client(opened):
    page, visitor = opened
    code = visitor.site.code()
    page.get_by_label("Pairing code").fill("AAAA-AAAA")
    page.get_by_role("button").tap()
    refusal = page.get_by_role("alert").inner_text()
    assert "10 minutes and 5 tries" in refusal
    assert "10 分钟" in refusal
    page.get_by_label("配对码").fill(code.lower())
    page.keyboard.press("Enter")
    visitor.exchange(returned_with(page, visitor)["code"])
    assert visitor.site.admits(visitor.access)


def test_a_second_click_on_a_slow_line_spoils_nothing(opened):
    page, visitor = opened
    page.get_by_label("Pairing code").fill(visitor.site.code())
    was_sent = page.evaluate("""() => {
        const sent = [];
        document.addEventListener("submit", (event) => sent.push(!event.defaultPrevented));
        document.querySelector("button").click();
        document.querySelector("button").click();
        return sent;
    }""")
    assert was_sent == [True, False]
    assert "code" in returned_with(page, visitor)


def test_cancelling_tells_the_client(opened):
    page, visitor = opened
    page.get_by_role("link", name="Cancel").tap()
    assert returned_with(page, visitor) == {"error": "access_denied", "state": "a state", "iss": visitor.site.origin}


def test_it_shows_the_host_fits_a_phone_and_keeps_a_name_as_text(opened):
    page, _ = opened
    assert page.inner_text(".host") == "chat.test"
    assert page.inner_text(".name").startswith(MARKUP[:-1] + " w")
    assert len(page.inner_text(".name")) == 80
    assert page.locator("img, script").count() == 0
    assert page.evaluate("document.documentElement.scrollWidth") == 320
    assert page.get_by_role("button").bounding_box()["height"] >= 44


def test_it_cannot_be_framed(opened, browser):
    page, _ = opened
    framing = browser.new_page(ignore_https_errors=True)
    with framing.expect_event("requestfailed") as failed:
        framing.set_content(f'<iframe src="{page.url}"></iframe>')
    assert failed.value.failure == "net::ERR_BLOCKED_BY_RESPONSE"
    framing.close()


def test_a_program_on_this_device_is_called_that(site):
    assert "a program on the device" in site.visitor("http://localhost:5000/").page().text
    assert "a program on the device" not in site.visitor().page().text
