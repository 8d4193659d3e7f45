"""Each control that runs other code is tried, and of those that are alike only one."""

import pytest

from tests.harness.site import as_json
from tests.harness.small_pages import APP_SCRIPT, links_to, scripted

SEND = """const send = (name, method = "DELETE") =>
  get(`/api/${name}`, {method}).catch(() => part().textContent = "No luck")"""


@pytest.fixture(autouse=True)
def api(site):
    site.routes |= APP_SCRIPT | {"/api/news": as_json(["Frost"])}


def sweep(z1, site, body, script="", scope="page"):
    site.routes["/"] = scripted(f"{SEND};{script}", f"<h1>Garden</h1>{body}")
    return z1.value("sweep", url="/", scope=scope, states=["error"])


def tried(swept):
    return {(each["endpoint"], *each["steps"]) for each in swept["results"]}


def controls_in(swept):
    entries = (each for each in swept["coverage"] if each["kind"] == "control")
    return [(each["page"], each["name"]) for each in entries if each["status"] == "judged"]


@pytest.mark.parametrize(
    "style",
    [
        "li button { display: none } li:hover button { display: inline }",
        "@media (hover) { li button { visibility: hidden } li:hover > * { visibility: visible } }",
    ],
)
def test_a_button_that_shows_only_under_the_pointer_is_tried(z1, site, style):
    rows = "<li>Fern <button onclick=send('ferns')>Drop</button></li>" * 3
    never = "<p hidden><button onclick=send('secrets')>Never</button></p>"

    swept = sweep(z1, site, f"<style>{style}</style><ul>{rows}</ul>{never}")

    assert tried(swept) == {("DELETE /api/ferns", 'click "Drop"')}


@pytest.mark.parametrize(
    "listening", ["row.onmouseenter = add", "row.addEventListener('pointerover', add)"]
)
def test_a_button_that_a_script_adds_under_the_pointer_is_tried(z1, site, listening):
    script = """for (const row of document.querySelectorAll("li")) {
      const add = () => row.children[0] ?? row.insertAdjacentHTML(
        "beforeend", `<button onclick="send('ferns')">Drop</button>`);
      row.onmouseleave = () => row.children[0]?.remove();
      %s;
    }"""

    swept = sweep(z1, site, "<ul>" + "<li>Fern</li>" * 3 + "</ul>", script % listening)

    assert tried(swept) == {("DELETE /api/ferns", "point at a row", 'click "Drop"')}
    assert controls_in(swept) == [("/", 'the button "Drop"')]


def test_a_dialogs_button_is_not_taken_for_the_one_that_has_opened_it(z1, site):
    asking = """<div id=ask hidden style="position: fixed; inset: 0; background: white">
      <button onclick="send('ferns')">Delete</button></div>"""
    opener = '<div><button onclick="ask.hidden = false">Delete</button></div>'

    swept = sweep(z1, site, opener + asking)

    assert tried(swept) == {("DELETE /api/ferns", 'click "Delete"', 'click "Delete"')}


def test_a_confirmation_of_plain_elements_is_tried_for_each_control_that_opens_it(z1, site):
    body = """<button onclick="ask('beds')">Drop beds</button>
      <button onclick="ask('seeds')">Drop seeds</button>
      <div id=layer hidden style="position: fixed; inset: 0; background: white">
        <button onclick="layer.hidden = true, send(asked)">Yes</button></div>"""
    script = "let asked; const ask = (name) => (asked = name, layer.hidden = false)"

    assert tried(sweep(z1, site, body, script)) == {
        (f"DELETE /api/{each}", f'click "Drop {each}"', 'click "Yes"') for each in ("beds", "seeds")
    }


def test_a_form_is_sent_although_its_box_cannot_be_ticked(z1, site):
    box = '<input type=checkbox style="pointer-events: none" aria-label=Public>'
    form = f"""<form onsubmit="send('beds', 'POST'); return false">
      <input aria-label=Name>{box}<button>Add</button></form>"""

    assert tried(sweep(z1, site, form)) == {("POST /api/beds", "fill form", 'click "Add"')}


def test_a_button_that_its_neighbouring_filter_hides_is_pressed_as_it_is(z1, site):
    box = """<div><input aria-label=Filter oninput="drop.remove()">
      <button id=drop onclick="send('ferns')">Drop</button></div>"""

    assert tried(sweep(z1, site, box)) == {("DELETE /api/ferns", 'click "Drop"')}


def test_of_links_that_only_give_a_filter_other_values_one_is_followed(z1, site):
    tags = "".join(f'<a href="?tag={each}">{each}</a> ' for each in ("sun", "shade", "wet"))
    tabs = "".join(f'<a href="?tab={each}">{each}</a> ' for each in ("beds", "tools"))

    swept = sweep(z1, site, f"<p>{tags}</p><div>{tabs}</div>", 'careful("/api/news")')

    assert [name for _, name in controls_in(swept)] == [
        f'the button "{each}"' for each in ("beds", "sun", "tools")
    ]


def test_a_notice_that_floats_over_every_page_is_tried_once(z1, site):
    notice = """<div role=region style="position: fixed; bottom: 0">We use cookies
      <button onclick="this.parentNode.remove()">Fine</button></div>"""
    body = links_to("/", "/beds") + notice
    site.routes["/beds"] = scripted("", f"<h1>Garden</h1>{body}")

    swept = sweep(z1, site, body, 'careful("/api/news")', scope="app")

    assert controls_in(swept) == [("/", 'the button "Fine"')]


def test_a_flow_ends_where_a_made_up_reply_leads_nowhere(z1, site):
    script = """const add = () => get("/api/beds", {method: "POST"}).then((id) => {
      history.pushState(null, "", `/beds/${id}`);
      part().innerHTML = `<button onclick="send('beds/${id}')">Drop</button>`;
    }, () => part().textContent = "No luck")"""

    swept = sweep(z1, site, "<button onclick=add()>Add</button>", script)

    assert tried(swept) == {("POST /api/beds", 'click "Add"')}
    assert "--allow-write 'POST /api/beds'" in swept["not_reached"][0]["reason"]


def test_of_rows_that_only_have_a_handler_one_is_clicked(z1, site):
    cells = "<td>{0}</td><td>North bed</td><td>In the sun</td>"
    rows = "".join(f"<tr>{cells.format(each)}</tr>" for each in ("Fern", "Ivy", "Moss"))
    script = """for (const row of document.querySelectorAll("tr"))
      row.onclick = () => careful("/api/news")"""

    swept = sweep(z1, site, f"<table>{rows}</table>", script)

    assert tried(swept) == {("GET /api/news", 'click "a row"')}
    assert len(controls_in(swept)) == 1


def test_an_icon_that_hides_from_screen_readers_is_no_part_of_a_name(z1, site):
    body = """<style>i::before { content: "+" / "" }</style>
      <button onclick="send('ferns')"><i></i> Drop</button>"""

    assert tried(sweep(z1, site, body)) == {("DELETE /api/ferns", 'click "Drop"')}


def test_of_many_buttons_in_one_place_each_that_runs_other_code_is_tried(z1, site):
    ferns = (f"<button onclick=\"send('ferns/{e}')\">{'Fern' + 'o' * e}</button>" for e in range(9))
    purge = "<button onclick=\"if (window) send('all')\">Purge</button>"

    swept = sweep(z1, site, f"<div>{''.join(ferns)}{purge}</div>")

    assert tried(swept) == {
        ("DELETE /api/ferns/:id", 'click "a row"'),
        ("DELETE /api/all", 'click "Purge"'),
    }


def test_a_second_record_is_swept_only_for_what_the_first_has_not(z1, site):
    share = "<button onclick=\"send('shares')\">Share</button>"
    follow = "<button onclick=\"if (window) send('follows')\">Follow</button>"
    pages = {"/users/1": share, "/users/2": share, "/users/3": share + follow, "/users/4": follow}
    pages |= {"/beds/1": "Sun", "/beds/2": "Shade"}
    site.routes |= {path: scripted(SEND, body) for path, body in pages.items()}

    swept = sweep(z1, site, links_to(*pages), scope="app")

    assert swept["pages"] == ["/", "/users/:id", "/users/:id?another", "/beds/:id"]
    assert controls_in(swept) == [
        ("/users/:id", 'the button "Share"'),
        ("/users/:id?another", 'the button "Follow"'),
    ]
    assert site.requests_to("/users/4") == []


def test_an_editors_toolbar_is_left_alone(z1, site):
    body = """<div class=ql-toolbar><button>Bold</button></div>
      <button onclick="send('ferns')">Drop</button>"""

    assert controls_in(sweep(z1, site, body)) == [("/", 'the button "Drop"')]


def test_a_search_is_no_form_for_the_buttons_around_it(z1, site):
    box = """<div><input placeholder="Search…"><button onclick="careful('/api/news')">Sort</button>
      <button>Options</button></div>"""

    assert tried(sweep(z1, site, box)) == {("GET /api/news", 'click "Sort"')}


def test_a_confirmation_that_closes_has_removed_no_record(z1, site):
    script = """const drop = () => {
      ask.hidden = true;
      get("/api/ferns/1", {method: "DELETE"})
        .then(() => fern.remove(), () => part().textContent = "No luck");
    }"""
    asker = '<button onclick="ask.hidden = false"><span>Delete</span></button>'
    body = f"""<ul><li id=fern>Fern {asker}</li><li>Ivy {asker}</li></ul>
      <div id=ask hidden role=dialog style="position: fixed; inset: 0; background: white">
      <ul><li><button onclick=drop()><span>Delete</span></button></li></ul></div>"""

    assert [each["verdict"] for each in sweep(z1, site, body, script)["results"]] == ["ok"]


def test_a_form_whose_button_lies_outside_it_is_tried_once(z1, site):
    fields = "<input aria-label=Street><input aria-label=Town><input aria-label=Land>"
    body = f"<div><form>{fields}</form><button onclick=\"send('homes', 'POST')\">Go</button></div>"

    swept = sweep(z1, site, body)

    assert tried(swept) == {("POST /api/homes", "fill form", 'click "Go"')}
    assert [e["name"] for e in swept["coverage"] if e["kind"] == "control"] == ['the form "Go"']


def test_a_form_with_no_button_is_one_control(z1, site):
    body = "<form><input aria-label=Street><input aria-label=Town></form>"

    swept = sweep(z1, site, body, 'careful("/api/news")')

    assert [e["name"] for e in swept["coverage"] if e["kind"] == "control"] == ['the form "Street"']


def test_links_with_matrix_parameters_are_one_filter_and_no_pages(z1, site):
    filters = " ".join(f"<a href='/shop;size={each}'>Size {each}</a>" for each in "ABC")
    site.routes["/shop"] = scripted('careful("/api/news")', filters)
    site.routes |= {f"/shop;size={each}": site.routes["/shop"] for each in "ABC"}

    swept = z1.value("sweep", url="/shop", scope="app", states=["error"])

    assert swept["pages"] == ["/shop"]
    assert len(controls_in(swept)) == 1


@pytest.mark.parametrize(("other_title", "pages"), [("Garden", ["/"]), ("Shed", ["/", "/shed"])])
def test_a_header_of_plain_elements_is_tried_once(z1, site, other_title, pages):
    def page(title, text):
        links = f"<a href=/>Home</a> <a href=/shed>Tools</a> {title}"
        cart = "<button onclick=send('carts')>Clear</button>"
        return scripted(SEND, f"<div>{links}<p>{cart}</p></div><div>{text}</div>")

    site.routes |= {"/": page("Garden", "Ferns"), "/shed": page(other_title, "Spades")}

    swept = z1.value("sweep", url="/", scope="app", states=["error"])

    assert controls_in(swept) == [(each, 'the button "Clear"') for each in pages]


def test_a_button_below_a_list_does_not_send_the_field_above_it(z1, site):
    form = """<form onsubmit="send('notes', 'POST'); return false"><input aria-label=Note></form>"""
    more = """<div><button onclick="send('news', 'GET')">More</button></div>"""

    swept = sweep(z1, site, f"<div>{form}{'<p>Frost</p>' * 20}{more}</div>")

    assert tried(swept) == {
        ("GET /api/news", 'click "More"'),
        ("POST /api/notes", 'type in "Note"', "press Enter"),
    }


def test_a_form_with_no_button_is_not_sent_by_the_one_above_it(z1, site):
    like = """<button data-test=like-7 onclick="send('likes', 'POST')"><i>&nbsp;</i></button>"""
    form = """<form onsubmit="send('notes', 'POST'); return false"><input aria-label=Note></form>"""

    swept = sweep(z1, site, f"<div>{like}{form}</div>")

    assert tried(swept) == {
        ("POST /api/likes", 'click "like"'),
        ("POST /api/notes", 'type in "Note"', "press Enter"),
    }


def test_a_form_with_a_field_that_cannot_be_filled_is_sent_with_what_it_needs(z1, site):
    form = """<form onsubmit="send('notes', 'POST'); return false"><input aria-label=Title>
      <textarea aria-label=Code style="position: fixed; left: -999px"></textarea>
      <input aria-label=Bed required><button>Save</button></form>"""

    assert tried(sweep(z1, site, form)) == {("POST /api/notes", "fill form", 'click "Save"')}


def test_a_dialogs_search_is_no_form_and_a_bare_switch_has_the_name_beside_it(z1, site):
    dialog = """<div role=dialog><input type=search><div><div><div><p>Rain alerts
      <button role=switch aria-checked=false onclick="send('alerts', 'PUT')">&nbsp;</button></p>
      <button onclick="send('beds')">Drop all</button></div></div></div></div>"""

    assert tried(sweep(z1, site, dialog)) == {
        ("PUT /api/alerts", 'click "Rain alerts"'),
        ("DELETE /api/beds", 'click "Drop all"'),
    }


def test_one_option_of_a_list_stands_for_the_others(z1, site):
    options = "".join(f"<div role=option onclick=void(0)>{e}</div>" for e in ("Red", "Blue", "Tan"))

    swept = sweep(z1, site, f"<div role=listbox>{options}</div>", 'careful("/api/news")')

    assert controls_in(swept) == [("/", 'the button "Red"')]


def test_what_only_closes_a_dialog_is_tried_once(z1, site):
    dialogs = "".join(
        f"""<button onclick="{name}.showModal()">{name}</button><{box}><dialog id={name}>
        <button onclick="this.parentElement.close()">Cancel</button>
        <button onclick="send('{name}')">Cancel {name}</button></dialog></{box}>"""
        for name, box in (("orders", "section"), ("visits", "aside-box"))
    )

    swept = sweep(z1, site, dialogs)

    assert {each[0] for each in tried(swept)} == {"DELETE /api/orders", "DELETE /api/visits"}
    assert "the same code closes a dialog on /" in [each["reason"] for each in swept["coverage"]]


def test_the_controls_of_a_page_are_not_tried_again_in_another_language(z1, site):
    links = "".join(f"<a href=/{each}>{each}</a> " for each in ("beds", "seeds", "tools"))
    body = f"""<nav>{links}</nav><button onclick="send('ferns')">Water</button>
      <select aria-label=Language onchange=mirror()><option>en<option>ne</select>"""
    script = """const mirror = () => document.querySelectorAll("a, button").forEach(
      (each) => each.textContent = [...each.textContent].reverse().join(""))"""

    names = [name for _, name in controls_in(sweep(z1, site, body, script))]

    assert names == ['the button "Water"', 'the select "Language"']


def test_what_a_timer_stores_after_a_button_has_led_to_another_page_is_not_its_write(z1, site):
    script = """careful("/api/news");
      go.onclick = () => {
        history.pushState(0, "", "/beds");
        part().append("Beds");
        setTimeout(() => fetch("/api/settings", {method: "POST"}), 300);
      }"""

    swept = sweep(z1, site, "<button id=go>Beds</button>", script)

    assert tried(swept) == {("GET /api/news",)}
    reasons = {each["name"]: each["reason"] for each in swept["coverage"]}
    assert reasons["POST /api/settings"] == "a timer sends it once the page has moved on"


def test_a_file_that_a_form_uploads_at_once_is_a_control_of_its_own(z1, site):
    body = """<form onsubmit="send('beds', 'PUT'); return false"><input aria-label=Name>
      <input type=file aria-label=Photo onchange="send('photos', 'POST')"><button>Save</button>"""

    assert tried(sweep(z1, site, body)) == {
        ("PUT /api/beds", "fill form", 'click "Save"'),
        ("POST /api/photos", 'choose a file in "Photo"'),
    }


def test_a_toast_that_a_click_closes_is_no_control_but_its_button_is(z1, site):
    body = """<div style="cursor: pointer"><p role=alert>Fern is gone</p>
      <button onclick="send('undo', 'PUT')">Undo</button></div>"""

    assert controls_in(sweep(z1, site, body)) == [("/", 'the button "Undo"')]


def cards(*names):
    texts = "<b>{0}</b> <i>North bed</i> <i>In the sun</i>"
    drop = "<button onclick=\"send('plants/1')\">Drop</button>"
    rows = "".join(f"<div class=card>{texts.format(each)}{drop}</div>" for each in names)
    return (
        f"<main><section><button>Add</button><div>{rows}</div></section><p>Tab of {{}}</p></main>"
    )


@pytest.mark.parametrize(("other", "pages"), [("Ivy", ["/"]), ("Moss", ["/", "/care"])])
def test_controls_beside_the_same_records_on_two_pages_are_tried_once(z1, site, other, pages):
    site.routes["/care"] = scripted(SEND, f"<h1>Garden</h1>{cards('Fern', other).format('care')}")

    swept = sweep(z1, site, cards("Fern", "Ivy").format("all") + links_to("/care"), scope="app")

    names = ('the button "Add"', 'the button "Drop"')
    assert controls_in(swept) == [(page, name) for page in pages for name in names]


@pytest.mark.parametrize(
    "demand",
    ['Type "North bed" to confirm', "To confirm, enter its name, <b>North bed</b>. It's final."],
)
def test_a_form_that_asks_for_a_name_to_be_typed_gets_that_name(z1, site, demand):
    body = f"""<section><p>{demand}</p><form onsubmit="send('beds/1'); return false">
      <input oninput="drop.disabled = value !== 'North bed'"><button id=drop disabled>Drop</button>
      </form></section>"""

    assert tried(sweep(z1, site, body)) == {("DELETE /api/beds/:id", "fill form", 'click "Drop"')}


@pytest.mark.parametrize(
    ("editor", "is_tried"), [("<div contenteditable=true>Fern</div>", False), ("", True)]
)
def test_a_button_that_formats_an_editors_text_is_left_alone(z1, site, editor, is_tried):
    bar = "<p><button>Bold</button><button>Quote</button><button>List</button><button>Undo</button>"

    swept = sweep(z1, site, f"{bar}<button onclick=\"send('beds')\">Send</button></p>{editor}")

    assert (("/", 'the button "Quote"') in controls_in(swept)) == is_tried
    assert {each[0] for each in tried(swept)} == {"DELETE /api/beds"}


def test_the_controls_of_a_sidebar_without_links_are_tried_on_one_page(z1, site):
    bar = """<div style="position: fixed; inset: 0 auto 0 0; width: 200px">
      <button onclick="send('mail')">Clear</button></div><div style="margin-left: 210px">%s</div>"""
    site.routes["/care"] = scripted(SEND, "<h1>Garden</h1>" + bar % "Care")

    swept = sweep(z1, site, bar % links_to("/care"), scope="app")

    assert controls_in(swept) == [("/", 'the button "Clear"')]


def test_an_icon_is_named_by_the_class_that_says_which_it_is(z1, site):
    icon = '<svg class="lucide-icon lucide lucide-trash" width="9" height="9"></svg>'

    swept = sweep(z1, site, f"<button onclick=\"send('ferns')\">{icon}</button>")

    assert tried(swept) == {("DELETE /api/ferns", 'click "trash icon"')}


def test_a_lone_undo_beside_an_editor_is_tried(z1, site):
    body = """<p><button onclick="send('undo')">Undo</button></p><div contenteditable=true></div>"""

    assert "DELETE /api/undo" in {each[0] for each in tried(sweep(z1, site, body))}


def test_two_pages_own_side_panels_are_both_tried_if_their_code_is_unknown(z1, site):
    bar = """<div style="position: fixed; inset: 0 auto 0 0; width: 200px">
      <button id=drop>Clear</button></div><div style="margin-left: 210px">%s</div>"""
    listen = 'drop.addEventListener("click", () => send("%s"))'
    site.routes["/care"] = scripted(f"{SEND};{listen % 'tools'}", "<h1>Garden</h1>" + bar % "Care")

    swept = sweep(z1, site, bar % links_to("/care"), listen % "beds", scope="app")

    assert {each[0] for each in tried(swept)} == {"DELETE /api/beds", "DELETE /api/tools"}


@pytest.mark.parametrize(
    "label",
    ["Enter your email to confirm <span>*</span>", "To confirm, enter the code sent to <b>Ada</b>"],
)
def test_a_field_that_asks_for_no_phrase_gets_a_value_of_its_kind(z1, site, label):
    body = f"""<form onsubmit="send('beds'); return false"><label for=own>{label}</label>
      <input id=own type=email required><button>Go</button></form>"""

    assert tried(sweep(z1, site, body)) == {("DELETE /api/beds", "fill form", 'click "Go"')}


def test_a_dialog_that_lies_beside_its_backdrop_in_one_layer_is_not_covered(z1, site):
    whole = "position: fixed; inset: 0"
    body = f"""<button onclick="layer.hidden = false">Open</button>
      <div id=layer hidden style="{whole}"><div style="{whole}"></div>
        <div style="position: relative; margin: 99px; background: white">
          <button onclick="send('beds')">Drop</button></div></div>"""

    assert tried(sweep(z1, site, body)) == {("DELETE /api/beds", 'click "Open"', 'click "Drop"')}


@pytest.mark.parametrize(
    ("attribute", "is_tried"),
    [("@click", True), ("x-on:click.prevent", True), ("@click.outside", False)],
)
def test_an_element_with_its_code_in_an_attribute_is_a_control(z1, site, attribute, is_tried):
    body = f"<span id=drop {attribute}='drop()'>Drop</span>"

    swept = sweep(z1, site, body, 'careful("/api/news"); drop.onclick = () => send("beds")')

    assert (("DELETE /api/beds", 'click "Drop"') in tried(swept)) == is_tried


def test_of_a_menu_of_languages_one_is_tried(z1, site):
    names = ("English", "Deutsch", "Français", "Norsk bokmål", "简体中文", "Leave")
    items = "".join(f"<div role=menuitem tabindex=0>{each}</div>" for each in names)

    swept = sweep(z1, site, f"<div role=menu>{items}</div>", 'careful("/api/news")')

    assert controls_in(swept) == [("/", f'the button "{each}"') for each in ("English", "Leave")]


def test_a_picture_with_a_button_on_it_is_a_control_of_its_own(z1, site):
    like = "<button aria-label=Like></button>"
    tile = f"<div id=tile style='cursor: pointer'><img alt=Fern width=400 height=99>{like}</div>"
    script = (
        """tile.addEventListener("click", ({target}) => target.closest("button") || send("a"))"""
    )

    assert "DELETE /api/a" in {each[0] for each in tried(sweep(z1, site, tile, script))}


def test_a_cell_is_no_row_so_the_buttons_of_a_table_are_alike(z1, site):
    cells = """<td class=cell><b>%(name)s</b><td class=cell><i>Clay</i>
      <td class=cell><button aria-label="Drop %(name)s" onclick="send('beds')"></button>"""
    rows = "".join(f"<tr>{cells % {'name': each}}" for each in ("Ferns", "Ivy", "Moss"))

    assert tried(sweep(z1, site, f"<table>{rows}</table>")) == {
        ("DELETE /api/beds", 'click "Drop"')
    }


def test_one_day_of_a_calendar_stands_for_the_others(z1, site):
    days = [f"<td><button onclick=\"send('days')\">{each}</button>" for each in range(1, 29)]
    weeks = "".join(f"<tr>{''.join(days[at : at + 7])}" for at in range(0, 28, 7))

    swept = sweep(z1, site, f"<table>{weeks}</table>")

    alike = [each["name"] for each in swept["coverage"] if each["status"] == "same"]
    assert [each.partition(" and ")[2] for each in alike] == ["27 others like it"]


def test_a_rows_text_is_taken_from_a_name_only_as_whole_words(z1, site):
    row = """<li><b>%(day)s</b>
      <button aria-label="Monthly plan of %(day)s" onclick="send('plans')"></button>"""

    swept = sweep(z1, site, "<ul>" + "".join(row % {"day": e} for e in ("Mo", "Tu", "We")))

    assert tried(swept) == {("DELETE /api/plans", 'click "Monthly plan of"')}


def test_a_button_that_counts_down_is_found_again(z1, site):
    script = """const left = crypto.getRandomValues(new Uint16Array(1));
      document.querySelector("button").append(` (${left})`)"""

    swept = sweep(z1, site, "<button onclick=send('mails')>Send again</button>", script)

    assert [(e["endpoint"], e["verdict"]) for e in swept["results"]] == [
        ("DELETE /api/mails", "ok")
    ]


def test_a_closed_dialog_that_is_only_transparent_is_swept_once_it_is_open(z1, site):
    style = """<style>dialog { display: grid; position: fixed; inset: 0; z-index: 9 }
      dialog:not([open]) { opacity: 0; pointer-events: none }</style>"""
    body = f"""{style}<button onclick="box.showModal()">Open</button>
      <dialog id=box><button onclick="send('beds')">Drop</button></dialog>"""

    swept = sweep(z1, site, body)

    assert tried(swept) == {("DELETE /api/beds", 'click "Open"', 'click "Drop"')}
    assert {e["status"] for e in swept["coverage"] if e["kind"] == "control"} == {"judged"}


def test_the_label_of_a_hidden_checkbox_is_a_control(z1, site):
    body = """<label><input type=checkbox name=flagged hidden onchange="send('flags')">
      <svg width=20 height=20></svg></label>"""

    assert tried(sweep(z1, site, body)) == {("DELETE /api/flags", 'click "flagged"')}


def test_one_star_of_a_rating_stands_for_the_others(z1, site):
    stars = """<input type=radio name=rating onchange="send('ratings')">""" * 5

    assert [each["steps"] for each in sweep(z1, site, stars)["results"]] == [['click "rating"']]


def test_two_controls_of_one_name_that_send_the_same_get_their_own_ids(z1, serve):
    put = 'get("/api/settings", {method: "PUT"})'
    script = f"""one.onclick = () => {put}.catch(() => {{}});
two.onclick = async () => {{ try {{ await {put}; }} catch {{}} }};"""
    serve(script, "<p><button id=one>Save</button></p><div><button id=two>Save</button></div>")

    results = z1.value("sweep", url="/", scope="page", states=["error"])["results"]
    again = z1.value("sweep", only=[results[1]["id"]])["results"]

    assert [each["steps"] for each in results] == [['click "Save"'], ['click "Save" (second)']]
    assert [each["id"] for each in again] == [results[1]["id"]] != [results[0]["id"]]


def test_a_button_under_a_developers_toolbar_is_tried(z1, site):
    toolbar = "<div id=djDebug style='position: fixed; inset: 0 0 50% 0'></div>"

    swept = sweep(z1, site, f"<button onclick=send('beds')>Drop</button>{toolbar}")

    assert tried(swept) == {("DELETE /api/beds", 'click "Drop"')}


def test_the_controls_behind_a_dialog_that_fixes_the_page_are_the_same_as_before(z1, site):
    opening = "document.documentElement.style.position = 'fixed'; box.showModal()"
    body = f"""<button onclick="{opening}">Open</button>
      <dialog id=box><button onclick="send('beds')">Drop</button></dialog>"""

    coverage = sweep(z1, site, body)["coverage"]

    assert {each["status"] for each in coverage if each["kind"] == "control"} == {"judged"}
