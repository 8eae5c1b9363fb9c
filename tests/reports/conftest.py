"""The dashboard and the worksheet are looked at in a real browser."""

import pytest

from japanese_learning_mcp.clock import DAY, system_clock
from support import Clock


@pytest.fixture
def clock():
    """Commands use the real time, so the story ends now."""
    return Clock(system_clock() - 13 * DAY)


@pytest.fixture
def show(browser, cli, tmp_path):
    """Run a command and open its page. Any console message, error or request beyond the file fails the test."""
    noise = []
    pages = []

    def open_page(command, *flags, **screen):
        path = tmp_path / f"{command}{len(pages)}.html"

        def note_request(request):
            if request.url != path.as_uri():
                noise.append(request.url)

        report = cli(command, "-o", path, *flags)
        page = browser.new_page(**screen)
        pages.append(page)
        page.on("console", lambda message: noise.append(message.text))
        page.on("pageerror", lambda error: noise.append(error))
        page.on("request", note_request)
        page.goto(path.as_uri())
        page.report = report
        return page

    yield open_page
    for page in pages:
        page.close()
    assert noise == []
