"""Pages that come as markup, whose code is in their attributes."""

import pytest

from tests.harness.site import Reply, as_json, html
from tests.harness.small_pages import links_to, script_reply

HTML = {"Content-Type": "text/html"}
AFTER = """for (const name of ["htmx:after:request", "htmx:afterRequest"])
  addEventListener(name, ({detail}) => { const ok = detail.ctx.response.status < 400; %s });"""


def results(z1, *states, scope="page"):
    return z1.value("sweep", url="/", scope=scope, states=list(states))["results"]


def verdicts(z1, *states, **how):
    return [(each["endpoint"], each["verdict"]) for each in results(z1, *states, **how)]


@pytest.mark.parametrize(
    ("said", "verdict"), [('"Packed up"', "false_success"), ('ok ? "Packed up" : "No luck"', "ok")]
)
def test_what_htmx_says_after_any_reply_is_a_false_success(z1, serve_with_htmx, said, verdict):
    button = "<button hx-post=/archive hx-swap=none>Pack up</button><p id=out></p>"
    serve_with_htmx(button, AFTER % f"out.textContent = {said}")

    assert verdicts(z1, "error") == [("POST /archive", verdict)]


def test_a_fragment_that_is_also_a_page_is_judged_as_a_fragment(z1, site, serve_with_htmx):
    site.routes["/beds/7"] = html("<p>Old ferns</p>")
    opener = "<button hx-get=/beds/7 hx-target=main hx-push-url=true>Open</button>"
    serve_with_htmx(f"{links_to('/beds/7')}<main>{opener}</main>")

    assert verdicts(z1, "error", scope="app") == [("GET /beds/:id", "silent")]


def test_a_read_that_a_quick_interval_sends_after_scrolling_is_swept(z1, serve):
    script = """let hasScrolled;
onscroll = () => hasScrolled = true;
setInterval(() => { if (hasScrolled) careless("/api/beds"); hasScrolled = false; }, 200);"""
    serve(script, "<p style='height: 900px'>Ferns</p>")

    assert verdicts(z1, "error") == [("GET /api/beds", "stuck")]


def test_the_same_label_with_other_code_in_its_markup_is_tried_again(z1, site, serve_with_htmx):
    bar = f"<aside>{links_to('/', '/care')}<button hx-post=/water %s>Water</button></aside>"
    serve_with_htmx(bar % "")
    other = bar % "hx-on:click=this.blur()"
    site.routes["/care"] = html(f"{other}<script src=/node_modules/htmx.js></script>")

    assert [each["page"] for each in results(z1, "offline", scope="app")] == ["/", "/care"]


def test_the_page_for_a_new_record_is_none_of_those_that_the_rows_link_to(z1, site, serve):
    paths = ("/beds/new?for=7", "/beds/7", "/beds/8", "/beds/9")
    site.routes |= {each.partition("?")[0]: html("<p>A bed</p>") for each in paths}
    serve('careful("/api/beds")', "".join(f"<p><a href={each}>Go</a></p>" for each in paths))

    swept = z1.value("sweep", url="/", scope="app", states=["error"])

    assert swept["pages"] == ["/", "/beds/new", "/beds/:id"]


def test_a_form_whose_button_says_search_reads_whatever_its_fields(z1, site, serve_with_htmx):
    site.routes["/rows"] = Reply("<p>Ivy</p>", headers=HTML)
    form = "<form hx-get=/rows hx-target=main><input name=bed><button>Search</button></form>"
    serve_with_htmx(f"{form}<main><p>Ferns</p></main>")

    swept = z1.value("sweep", url="/", scope="page", states=["error"])

    assert ([each["endpoint"] for each in swept["results"]], swept["kept_back"]) == (
        ["GET /rows"],
        [],
    )


SEARCH = """let latest, isBusy;
field.oninput = async () => {
  if (%s) return;
  const asked = latest = field.value;
  isBusy = true;
  const found = await get(`/api/beds?q=${asked}`).finally(() => isBusy = false);
  if (asked === latest) out.textContent = found.join();
};"""


@pytest.mark.parametrize(("skips", "verdict"), [("isBusy", "stale"), ("false", "ok")])
def test_what_is_typed_during_a_search_must_be_asked_for(z1, site, serve, skips, verdict):
    serve(SEARCH % skips, "<input type=search id=field><p id=out></p>")
    site.routes["/api/beds"] = lambda seen: as_json(["Ivy" if "zq" in seen.path else "Old ferns"])

    assert verdicts(z1, "reordered") == [("GET /api/beds", verdict)]


def test_the_error_page_that_django_htmx_shows_in_debug_mode_is_left_out(z1, site, serve):
    replacing = 'addEventListener("refused", () => document.body.innerHTML = "Traceback")'
    site.routes["/django-htmx.js"] = script_reply(replacing)
    script = """get("/api/beds").then(show(out), () => {
  out.textContent = "No luck";
  dispatchEvent(new Event("refused"));
});"""
    debugging = "<script src=/django-htmx.js data-debug=True></script>"
    serve(script, f"<p id=out>One moment</p>{debugging}")

    assert [each["shown"] for each in results(z1, "error", scope="load")] == ["No luck"]


def test_a_button_that_goes_back_is_no_gap(z1, serve):
    serve('careful("/api/beds")', "<button onclick=history.back()>Back</button>")

    swept = z1.value("sweep", url="/", scope="page", states=["error"])

    assert [e["status"] for e in swept["coverage"] if e["kind"] == "control"] == ["judged"]


def test_a_field_of_a_form_that_asks_for_suggestions_is_swept(z1, site, serve_with_htmx):
    site.routes["/tags"] = Reply("<p>Ivy</p>", headers=HTML)
    tags = "<input name=tag hx-get=/tags hx-trigger=keyup hx-target=output><output></output>"
    serve_with_htmx(f"<form hx-post=/beds><input name=bed>{tags}<button>Save</button></form>")

    assert {each for each, _ in verdicts(z1, "error")} == {"GET /tags", "POST /beds"}


@pytest.mark.parametrize("trigger", ["change", "keyup[key=='Enter']"])
def test_a_field_that_sends_its_text_on_enter_is_no_search(z1, site, serve_with_htmx, trigger):
    field = f'<input name=title hx-get=/beds/quick hx-trigger="{trigger}" hx-swap=none>'
    serve_with_htmx(field, 'careful("/api/seeds")')

    results(z1, "error")

    assert [each.path for each in site.seen if "quick" in each.path] == []


def test_a_search_whose_button_waits_need_not_ask_meanwhile(z1, site, serve):
    script = """document.forms[0].onsubmit = () => {
  go.disabled = true;
  get(`/api/beds?q=${field.value}`).then(show(out)).finally(() => go.disabled = false);
  return false;
};"""
    serve(script, "<form><input type=search id=field><button id=go>Go</button></form><p id=out>")
    site.routes["/api/beds"] = lambda seen: as_json(["Ivy" if "zq" in seen.path else "Old ferns"])

    assert {each for _, each in verdicts(z1, "reordered")} == {"ok"}


def test_what_another_read_of_the_step_brings_is_no_claim_of_success(z1, site, serve_with_htmx):
    site.routes["/count"] = Reply("Seventeen beds", headers=HTML)
    count = "<p hx-get=/count hx-trigger='click from:button'></p>"
    serve_with_htmx(f"<button hx-delete=/beds hx-swap=none>Next</button>{count}")

    assert dict(verdicts(z1, "loading", "error"))["DELETE /beds"] == "silent"


def test_a_check_of_one_field_that_fails_needs_no_message(z1, serve_with_htmx):
    field = "<input name=bed value=Ferns hx-post=/validate-field hx-trigger=input hx-swap=none>"
    serve_with_htmx(f"<form method=post action=/beds/1>{field}<button>Save</button></form>")

    assert ("POST /validate-field", "ok") in verdicts(z1, "error")


def test_a_profile_that_is_posted_twice_is_the_same_profile(z1, serve):
    fields = "<input name=first value=Ada><input name=last value=Lovelace>"
    serve("", f"<form method=post action=/profile>{fields}<button>Update</button></form>")

    assert verdicts(z1, "repeat") == [("POST /profile", "ok")]
