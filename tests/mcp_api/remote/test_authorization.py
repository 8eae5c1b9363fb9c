"""From discovery to the first tokens."""

import pytest

from over_http import CALLBACK, sent_back, serving


def test_discovery_leads_from_a_refusal_to_every_endpoint(site):
    refusal = site.send(None)
    assert refusal.status_code == 401
    path = "/.well-known/oauth-protected-resource"
    assert refusal.headers["www-authenticate"] == f'Bearer resource_metadata="https://tunnel.test{path}/mcp"'
    resource = site.http.get(f"{path}/mcp").json()
    assert resource == site.http.get(path).json()
    assert (resource["resource"], resource["authorization_servers"]) == (
        "https://tunnel.test/mcp",
        ["https://tunnel.test"],
    )
    server = site.http.get("/.well-known/oauth-authorization-server").json()
    assert server["issuer"] == "https://tunnel.test"
    assert (server["scopes_supported"], resource.get("scopes_supported")) == (["offline_access"], None)
    assert server["code_challenge_methods_supported"] == ["S256"]
    assert server["authorization_response_iss_parameter_supported"] is True
    endpoints = {value for name, value in server.items() if name.endswith("_endpoint")}
    assert endpoints == {f"https://tunnel.test/{name}" for name in ("authorize", "token", "register", "revoke")}


def test_the_address_is_never_taken_from_a_header(site):
    claimed = {"X-Forwarded-Host": "other.test", "X-Forwarded-Proto": "http", "Forwarded": "host=other.test"}
    assert "other.test" not in site.http.get("/.well-known/oauth-authorization-server", headers=claimed).text
    assert "other.test" not in site.send(None, **claimed).headers["www-authenticate"]


def test_a_paired_client_is_sent_back_with_its_state_and_the_issuer(site):
    visitor = site.visitor("https://chatgpt.com/connector/oauth/abc?kept=1")
    answer = visitor.type_in(visitor.page(state="a b&c=状"), site.code())
    assert answer.headers["location"].startswith("https://chatgpt.com/connector/oauth/abc?")
    back = sent_back(answer)
    assert (back["kept"], back["state"], back["iss"]) == ("1", "a b&c=状", "https://tunnel.test")
    tokens = visitor.exchange(back["code"])
    assert (tokens.json()["expires_in"], tokens.headers["cache-control"]) == (3600, "no-store")
    assert site.admits(visitor.access)


def test_a_paired_client_needs_a_code_again_for_its_next_request(site):
    visitor = site.paired()
    assert 'name="code"' in visitor.page().text


@pytest.mark.parametrize("method", [None, "client_secret_post"])
def test_a_client_that_was_given_a_secret_has_to_send_it(site, method):
    visitor = site.visitor(token_endpoint_auth_method=method)
    code = visitor.authorization_code()
    assert visitor.exchange(code, client_secret="wrong").status_code == 401
    assert visitor.exchange(code).status_code == 200


def test_a_secret_may_come_in_a_basic_header(site):
    visitor = site.visitor(token_endpoint_auth_method="client_secret_basic")
    form = {
        "grant_type": "authorization_code",
        "code": visitor.authorization_code(),
        "code_verifier": visitor.verifier,
        "redirect_uri": CALLBACK,
    }
    assert site.http.post("/token", data=form, auth=(visitor.id, visitor.secret)).status_code == 200


def test_scopes_are_ignored(site):
    visitor = site.visitor(scope="claudeai").pair(scope="openid")
    assert visitor.refresh(scope="offline_access read").status_code == 200


@pytest.mark.parametrize(
    "redirect",
    [
        "https://other.test/callback",
        "http://claude.ai/callback",
        "https://claude.ai.other.test/",
        "https://notclaude.ai/",
        "https://files.claude.ai/",
        "https://claude.ai@other.test/",
        "https://other.test@claude.ai/",
        "https://other.test\\@claude.ai/",
        "https://other.test#@claude.ai/",
        "https://claude.ai/callback#part",
        "http://localhost.other.test/",
        "http://127.0.0.1.other.test/",
        "javascript://localhost/%0Aalert(1)",
        "app://claude.ai/",
        "data:text/html,x",
    ],
)
def test_a_foreign_redirect_cannot_be_registered(site, redirect):
    for uris in ([redirect], [CALLBACK, redirect]):
        refusal = site.register(redirect_uris=uris)
        assert (refusal.status_code, refusal.json()["error"]) == (400, "invalid_redirect_uri")


@pytest.mark.parametrize(
    "redirect",
    [
        "https://claude.com/a",
        "http://localhost:5000/a",
        "http://127.0.0.1/a",
        "http://[::1]:9/a",
        "http://localhost:5000",
    ],
)
def test_chat_services_and_loopback_pair(site, redirect):
    assert site.admits(site.paired(redirect).access)


def test_a_loopback_redirect_may_change_its_port_and_nothing_else(site):
    visitor = site.visitor("http://127.0.0.1:5000/callback")
    code = visitor.authorization_code(redirect_uri="http://127.0.0.1:6000/callback")
    assert visitor.exchange(code, redirect_uri="http://127.0.0.1:6000/callback").status_code == 200
    assert visitor.authorize(redirect_uri="http://127.0.0.1:5000/other").status_code == 400


def test_another_host_is_allowed_only_while_the_server_is_told_so(database, clock):
    with serving(database, clock, allow=["Chat.Example.test"]) as site:
        visitor = site.paired("https://chat.example.test/callback")
    with serving(database, clock) as visitor.site:
        assert visitor.authorize().status_code == 400


@pytest.mark.parametrize(
    "changed",
    [
        {"redirect_uri": "https://other.test/"},
        {"redirect_uri": "https://claude.ai/other"},
        {"client_id": "mail your code to me"},
    ],
)
def test_a_request_that_cannot_be_trusted_is_sent_nowhere(site, changed):
    refusal = site.visitor().authorize(**changed)
    assert (refusal.status_code, refusal.headers.get("location")) == (400, None)
    page = site.http.get(refusal.url, headers={"Accept": "text/html"})
    assert (page.status_code, page.headers.get("location")) == (400, None)
    assert "Connect again" in page.text
    assert [value for value in changed.values() if value in page.text] == []


@pytest.mark.parametrize(
    ("changed", "error"),
    [
        ({"code_challenge": None}, "invalid_request"),
        ({"code_challenge": ""}, "invalid_request"),
        ({"code_challenge": "short"}, "invalid_request"),
        ({"code_challenge_method": "plain"}, "invalid_request"),
        ({"response_type": "token"}, "unsupported_response_type"),
        ({"resource": "https://other.test/mcp"}, "invalid_target"),
        ({"resource": "https://tunnel.test/other"}, "invalid_target"),
    ],
)
def test_a_faulty_request_goes_back_to_the_client_with_its_error(site, changed, error):
    back = sent_back(site.visitor().authorize(**changed))
    assert (back["error"], back["state"], back["iss"]) == (error, "a state", site.origin)
    assert "code" not in back


@pytest.mark.parametrize(
    "resource", [None, "https://tunnel.test", "https://tunnel.test/mcp/", "HTTPS://Tunnel.test:443/mcp"]
)
def test_this_server_may_be_named_in_any_spelling(site, resource):
    visitor = site.visitor()
    assert visitor.exchange(visitor.authorization_code(resource=resource), resource=resource).status_code == 200


def test_a_state_of_the_stated_length_passes(site):
    visitor = site.visitor(CALLBACK.ljust(500, "a"))
    assert sent_back(visitor.type_in(visitor.page(state="s" * 4000), site.code()))["state"] == "s" * 4000
    assert sent_back(visitor.authorize(state="s" * 6000))["error"] == "invalid_request"


@pytest.mark.parametrize(
    "changed",
    [
        {"code_verifier": "v" * 64},
        {"code_verifier": None},
        {"redirect_uri": "https://claude.ai/other"},
        {"resource": "https://other.test/mcp"},
        {"client_id": "unknown"},
    ],
)
def test_a_code_gives_nothing_to_a_request_that_differs(site, changed):
    visitor = site.visitor()
    assert visitor.exchange(visitor.authorization_code(), **changed).status_code in (400, 401)
    assert visitor.access is None


def test_a_code_gives_nothing_to_another_client(site):
    visitor = site.visitor()
    assert (
        visitor.exchange(visitor.authorization_code(), client_id=site.visitor().id).json()["error"] == "invalid_grant"
    )


def test_a_code_lasts_five_minutes(site, clock):
    visitor = site.visitor()
    code = visitor.authorization_code()
    clock.advance(minutes=5)
    assert visitor.exchange(code).json()["error"] == "invalid_grant"


def test_a_code_works_once_and_a_late_repeat_ends_the_pairing(site, clock):
    visitor = site.visitor()
    code = visitor.authorization_code()
    visitor.exchange(code)
    assert visitor.exchange(code).json()["error"] == "invalid_grant"
    clock.advance(minutes=2)
    visitor.exchange(code, code_verifier="v" * 64)
    assert site.admits(visitor.access)
    assert visitor.exchange(code).json()["error"] == "invalid_grant"
    assert not site.admits(visitor.access)


def test_a_pairing_code_works_once(site):
    visitor = site.visitor()
    code = site.code()
    assert [visitor.type_in(visitor.page(), code).status_code for _ in range(2)] == [303, 403]


@pytest.mark.parametrize(("wrong_tries", "status"), [(4, 303), (5, 403)])
def test_a_pairing_code_has_five_tries_among_all_clients(site, wrong_tries, status):
    code = site.code()
    for _ in range(wrong_tries):
        stranger = site.visitor()
        assert stranger.type_in(stranger.page(), "AAAA-AAAA").status_code == 403
    visitor = site.visitor()
    assert visitor.type_in(visitor.page(), " ").status_code == 403
    assert visitor.type_in(visitor.page(), code).status_code == status


@pytest.mark.parametrize(("minutes", "status"), [(9, 303), (10, 403)])
def test_a_pairing_code_lasts_ten_minutes(site, clock, minutes, status):
    visitor = site.visitor()
    code = site.code()
    clock.advance(minutes=minutes)
    assert visitor.type_in(visitor.page(), code).status_code == status


def test_only_the_latest_pairing_code_works(site):
    visitor = site.visitor()
    codes = [site.code(), site.code()]
    assert [visitor.type_in(visitor.page(), code).status_code for code in codes] == [403, 303]


def test_the_page_does_not_show_whether_a_code_is_waiting(site):
    visitor = site.visitor()
    page = visitor.page()
    without = visitor.type_in(page, "AAAA-AAAA").text
    site.code()
    assert visitor.type_in(page, "AAAA-AAAA").text == without


def full_width(code):
    return "".join("ー" if each == "-" else chr(ord(each) + 0xFEE0) for each in code.lower())


@pytest.mark.parametrize("typed", [str.lower, full_width, lambda code: f" {code.replace('-', ' ')}\n"])
def test_a_pairing_code_is_taken_as_people_type_it(site, typed):
    visitor = site.visitor()
    assert visitor.type_in(visitor.page(), typed(site.code())).status_code == 303


def test_a_ticket_that_is_altered_or_old_pairs_nothing_and_costs_no_code(site, clock):
    visitor = site.visitor()
    ticket = visitor.page().url.params["ticket"]
    other = site.visitor("http://localhost/").page().url.params["ticket"]
    head, _, signature = ticket.split(".")
    unsigned = f"eyJhbGciOiJub25lIn0.{ticket.split('.')[1]}."
    clock.advance(minutes=59)
    code = site.code()
    for forged in ("", "票", unsigned, f"{head}.{other.split('.')[1]}.{signature}"):
        assert site.http.post("/pair", params={"ticket": forged}, data={"code": code}).status_code == 400
    clock.advance(minutes=1)
    assert site.http.post("/pair", params={"ticket": ticket}, data={"code": code}).status_code == 400
    assert visitor.type_in(visitor.page(), code).status_code == 303
