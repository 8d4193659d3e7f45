"""Frames, secret fields, and pages that are still loading."""

import threading

import pytest

from tests.harness.site import Reply, Site, as_json, html
from tests.harness.tab_kinds import page_shower, tab_of_kind

SCRIPT = {"Content-Type": "text/javascript"}
SLOW_SECONDS = 2.5  # Longer than an action waits on an idle page.


@pytest.fixture(scope="module")
def tab(shared_z1, chromium):
    with tab_of_kind("developer's", shared_z1, chromium) as tab:
        yield tab


@pytest.fixture
def show(z1, site, tab):
    return page_shower(z1, site, tab)


def slowly(reply):
    return lambda _: threading.Event().wait(SLOW_SECONDS) or reply


def test_a_frameset_is_read_and_driven(z1, site, show):
    site.routes["/menu"] = html("<h1>Menu</h1>")
    site.routes["/main"] = html("""<button onclick="this.append('!')">Go</button>""")
    frames = '<frameset cols="200,*"><frame src=/menu><frame src=/main></frameset>'
    show("")
    site.routes["/old"] = Reply(f"<html>{frames}</html>", headers={"Content-Type": "text/html"})
    z1.call("navigate", url="/old")

    assert '+ button "Go!"' in z1.text("click", selector="text=Go")
    assert 'h1 "Menu"' in z1.text("snapshot")


def test_a_frame_that_cannot_be_read_is_said_to_be_so(z1, show):
    other = Site()
    try:
        show(f"<iframe src={other.url}/></iframe><iframe sandbox srcdoc=Hello></iframe>")
        unread = f"{other.url}/ was not read: it is from another origin"

        snapshot = z1.text("snapshot")
        assert unread in snapshot
        assert "was not read: it is sandboxed" in snapshot
        assert unread in z1.text("query", selector="iframe")
        assert unread in z1.error("query", selector="text=Home").cause
    finally:
        other.close()


def test_fields_that_hold_a_secret_show_none(z1, show):
    hidden = ("csrf_token", "csrfmiddlewaretoken", "__RequestVerificationToken", "_wpnonce")
    show(
        "".join(f"<input type=hidden name={name} value=s3cr3t>" for name in hidden)
        + """<meta name=csrf-token content=s3cr3t><input id=apiKey value=s3cr3t>
        <input autocomplete=one-time-code value=s3cr3t><textarea name=private_key>s3cr3t</textarea>
        <input type=hidden name=page value=seven><input name=maxTokens value=eight>"""
    )

    replies = z1.text("query", selector="input, textarea, meta", all=True) + z1.text("snapshot")

    assert "s3cr3t" not in replies
    assert 'value="seven"' in replies
    assert 'value="eight"' in replies


def test_names_are_found_without_a_walk_of_the_page_for_each_control(z1, show):
    row = "<tr><td><label><input type=checkbox>Pick {0}</label><td><button>Edit {0}</button>"
    show(f"""<table>{"".join(map(row.format, range(200)))}</table><script>walks = 0
        for (const {{prototype}} of [HTMLButtonElement, HTMLInputElement]) {{
          const {{get}} = Object.getOwnPropertyDescriptor(prototype, 'labels')
          Object.defineProperty(prototype, 'labels', {{get() {{ walks++; return get.call(this) }}}})
        }}</script>""")

    for selector in ('role=button[name="Edit 150"]', "label=Pick 150"):
        assert z1.value("query", selector=selector)["count"] == 1

    assert z1.eval("walks") == 0
    assert z1.eval("document.querySelector('input').labels instanceof NodeList") is True


def test_an_action_waits_for_a_lazy_route_and_for_its_data(z1, site, show):
    route = """await fetch('/api/orders'); document.body.innerHTML = '<button>Edit</button>'"""
    site.routes["/route.js"] = slowly(Reply(route, headers=SCRIPT))
    site.routes["/api/orders"] = slowly(as_json([]))
    show("<p>Loading</p>")
    z1.eval("void document.head.append(Object.assign(document.createElement('script'), "
            "{type: 'module', src: '/route.js'}))")  # fmt: skip

    assert z1.text("click", selector="text=Edit") == 'clicked button "Edit"'


def test_an_action_that_has_only_waited_goes_on_in_the_page_that_comes_next(z1, site, show):
    site.routes["/api/me"] = slowly(as_json({}))
    site.routes["/home"] = html("""<button onclick="this.append('!')">Edit</button>""")
    show("<p>Loading</p>")
    z1.eval("void fetch('/api/me').then(() => { location.href = '/home' })")

    assert '+ button "Edit!"' in z1.text("click", selector="text=Edit")


def test_a_held_request_is_named_and_not_waited_for(z1, show):
    show("<p>Loading</p>")
    z1.call("inject", match="/api/orders", action="hold")
    z1.eval("void fetch('/api/orders')")

    assert z1.error("click", selector="text=Edit").cause.endswith(" holds GET /api/orders")


@pytest.mark.parametrize(
    "holder",
    [
        "<object data=/inner></object><script>var length = 0</script>",
        "<div><template shadowrootmode=open><iframe src=/inner></iframe></template></div>",
    ],
)
def test_a_pages_only_frame_is_searched_however_it_is_held(z1, site, show, holder):
    site.routes["/inner"] = html("""<button onclick="this.append('!')">Go</button>""")
    show(holder)

    assert '+ button "Go!"' in z1.text("click", selector="button")
