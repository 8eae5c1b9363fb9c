"""A chat window in a real browser: the official AppBridge, the cards in its sandbox, and a real server behind it."""

from japanese_learning_mcp.mcp_api.card_page import URI
from support import ROOT

BUNDLE = ROOT / "tests" / "node" / "node_modules" / "host.bundle.js"
# Headless Chromium has no voices, so a test that listens gets this stand-in.
VOICE = """
window.spoken = [];
window.SpeechSynthesisUtterance = class { constructor(text) { this.text = text; } };
speechSynthesis.getVoices = () => [
  { name: "English", lang: "en-US", localService: true },
  { name: "Online", lang: "ja-JP", localService: false },
  { name: "Local", lang: "ja-JP", localService: true },
];
speechSynthesis.speak = (utterance) => spoken.push([utterance.text, utterance.voice.name]);
"""


def line_to(tutor):
    """`request` for a `Chat`, through the SDK's client."""

    def request(method, params):
        if method == "resources/read":
            result = tutor.portal.call(tutor.client.read_resource, params["uri"])
        else:
            result = tutor.portal.call(tutor.client.call_tool, params["name"], params["arguments"])
        return result.model_dump(mode="json", by_alias=True, exclude_none=True)

    return request


class Chat:
    """The model calls `show_cards` with these arguments, and the host shows its page."""

    def __init__(self, page, request, arguments, *, context=None, takes_messages=True, passes_result=True):
        self.page = page
        page.set_default_timeout(20_000)
        page.expose_function("callServer", lambda name, sent: request("tools/call", {"name": name, "arguments": sent}))
        page.set_content('<meta name="viewport" content="width=device-width, initial-scale=1">')
        page.add_script_tag(path=BUNDLE)
        result = request("tools/call", {"name": "show_cards", "arguments": arguments})
        self._view = {
            "html": request("resources/read", {"uri": URI})["contents"][0]["text"],
            "args": arguments,
            "result": result if passes_result else None,
            "hostContext": context or {},
            "takesMessages": takes_messages,
        }
        self.load()

    def load(self):
        """Show the view, as a host also does when the conversation is opened again."""
        self.page.evaluate("view => chat.open(view)", self._view)
        self.cards = self.page.query_selector("iframe").content_frame()
        self.cards.wait_for_selector('main[aria-busy="false"], [data-screen="not_opened"]')

    def settle(self):
        self.cards.wait_for_selector('main[aria-busy="false"]')

    def button(self, name):
        return self.cards.get_by_role("button", name=name, exact=True)

    def click(self, *names):
        for name in names:
            self.button(name).click()
            self.settle()

    def press(self, *keys):
        for key in keys:
            self.page.keyboard.press(key)
            self.settle()

    def answer(self, text):
        self.cards.fill("input", text)
        self.press("Enter")

    def spoil(self, tool, kind):
        """Spoil the page's next call of this tool; `host.js` has the kinds."""
        self.page.evaluate("fault => chat.faults.push(fault)", {"tool": tool, "kind": kind})

    def text(self, selector="main"):
        return self.cards.inner_text(selector)

    def messages(self, count):
        """What the page has said in the chat, once that is this many messages."""
        self.page.wait_for_function("count => chat.messages.length >= count", arg=count)
        return self.page.evaluate("chat.messages")

    def context(self):
        """What the model would read on its next turn."""
        self.page.evaluate("chat.bridge.request({ method: 'ping' })")
        return self.page.evaluate("chat.contexts.at(-1)")
