"""Pages whose own security settings would keep the page agent out."""

import pytest

from tests.harness.chromium import open_tab
from tests.harness.site import Reply, html
from z1py.contract.errors import Z1Error

NONCES = "default-src 'none'; script-src 'nonce-abc' 'strict-dynamic'; style-src 'nonce-abc'"
TRUSTED_TYPES = "require-trusted-types-for 'script'; trusted-types 'none'"
APP = """<button id="save">Save</button><input id="name"><script nonce="abc">
    save.addEventListener("click", () => { save.textContent = "Saved" })
    try { eval("1") } catch { document.title = "policy in force" }
</script>"""


def with_header(policy):
    return html(APP, Content_Security_Policy=policy)


def with_meta_tag(policy):
    return html(APP, f'<meta http-equiv="Content-Security-Policy" content="{policy}">')


def with_scripted_tag(policy, naming="tag.httpEquiv = 'Content-Security-Policy'"):
    making = f'const tag = document.createElement("meta"); {naming}; tag.content = "{policy}"'
    return html(APP, f"<script>{making}; document.head.append(tag)</script>")


def with_tag_as_react_makes_it(policy):
    return with_scripted_tag(policy, "tag.setAttribute('http-equiv', 'Content-Security-Policy')")


@pytest.mark.parametrize(
    "page_with", [with_header, with_meta_tag, with_scripted_tag, with_tag_as_react_makes_it]
)
@pytest.mark.parametrize(
    "policy", [NONCES, f"script-src 'nonce-abc'; {TRUSTED_TYPES}"], ids=["nonces", "trusted types"]
)
def test_the_tools_work_under_a_strict_policy(browser, z1, site, page_with, policy):
    site.routes["/"] = page_with(policy)
    direct = browser.new_page()
    direct.goto(site.url)
    assert direct.title() == "policy in force"
    page = open_tab(browser, z1)

    assert z1.eval("const two = 2; two * 3") == 6
    z1.call("click", selector="#save")
    z1.call("fill", selector="#name", value="Ada")

    assert "Saved" in z1.text("query", selector="#save")
    assert page.input_value("#name") == "Ada"
    assert z1.text("storage") == "empty"
    z1.call("reload")
    assert z1.eval("save.textContent") == "Save"
    assert z1.value("console")["entries"] == []


def test_a_policy_that_stays_in_force_is_named_and_other_meta_tags_are_left_alone(
    browser, z1, site
):
    site.routes["/"] = html(APP)
    page = open_tab(browser, z1)
    tag = '<meta http-equiv="Content-Security-Policy" content="script-src \'self\'">'
    other = "Object.assign(document.createElement('meta'), {httpEquiv: 'refresh'}).httpEquiv"
    assert page.evaluate(other) == "refresh"

    page.evaluate("(tag) => document.head.insertAdjacentHTML('beforeend', tag)", tag)

    with pytest.raises(Z1Error, match="unsupported: the page has added a CSP meta tag"):
        z1.call("snapshot")


def test_a_page_that_forbids_framing_still_cannot_be_framed(browser, z1, site):
    site.routes["/guarded"] = with_header(f"{NONCES}; frame-ancestors 'none'")
    site.routes["/open"] = with_header(NONCES)
    site.routes["/"] = html('<iframe src="/guarded"></iframe><iframe src="/open"></iframe>')
    page = open_tab(browser, z1)

    shown = "[...document.querySelectorAll('iframe')].map(frame => !!frame.contentDocument)"
    assert page.evaluate(shown) == [False, True]


def test_the_agent_connects_from_an_isolated_page_that_sends_no_referrer(browser, z1, site):
    site.routes["/"] = html(
        Referrer_Policy="no-referrer",
        Cross_Origin_Opener_Policy="same-origin",
        Cross_Origin_Embedder_Policy="require-corp",
        X_Content_Type_Options="nosniff",
    )
    open_tab(browser, z1)

    assert z1.eval("crossOriginIsolated") is True


def test_the_agent_connects_from_a_page_behind_a_basic_login(browser, z1, site):
    challenge = Reply(status=401, headers={"WWW-Authenticate": 'Basic realm="app"'})
    site.routes["/"] = lambda seen: html("Welcome") if seen.headers["Authorization"] else challenge
    page = browser.new_page()

    page.goto(z1.url.replace("//", "//ada:secret@"))
    page.close()
    open_tab(browser, z1)  # The browser now adds the login to every request, sockets included.

    assert z1.eval("document.body.textContent") == "Welcome"
