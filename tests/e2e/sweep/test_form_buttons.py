"""Which button sends a form, and what goes into its fields."""

import pytest

from tests.harness.bundling import bundled
from tests.harness.site import html

FIELDS = "<p><input aria-label=Name name=bed id=named></p><p><input aria-label=Town></p>"
SAVE = """const save = () => named.value &&
  get("/api/beds", {method: "POST"}).catch(() => part().textContent = "No luck");"""


def sweep(z1, *states):
    return z1.value("sweep", url="/", scope="page", states=list(states or ["error"]))


def steps_in(swept):
    return {tuple(each["steps"]) for each in swept["results"]}


def controls_in(swept):
    return {e["name"]: e["status"] for e in swept["coverage"] if e["kind"] == "control"}


def test_a_form_is_sent_by_the_button_in_its_cards_footer(z1, serve):
    button = "<button onclick='save()'>Save</button>"
    footer = f"<ul><li style='cursor: pointer'><span><span><span>{button}</ul>"
    serve(SAVE, f"<section><div><form>{FIELDS}</form></div>{footer}</section>")

    swept = sweep(z1)

    assert steps_in(swept) == {("fill form", 'click "Save"')}
    assert controls_in(swept) == {'the form "Save"': "judged"}


def test_an_editor_with_no_form_is_sent_by_the_button_in_its_heading(z1, serve):
    heading = (
        "<div><div><div><div><button onclick='save()'>Save bed</button></div></div></div></div>"
    )
    serve(SAVE, f"<section>{heading}<div style='margin-top: 300px'>{FIELDS}</div></section>")

    assert steps_in(sweep(z1)) == {("fill form", 'click "Save bed"')}


def test_an_icon_beside_one_field_does_not_stand_for_the_form(z1, serve):
    icon = "<span role=button aria-label=More><svg width=9 height=9></svg></span>"
    count = f"<p><input aria-label=Count>{icon}</p>"
    serve(SAVE, f"<form>{FIELDS}{count}<button type=button onclick='save()'>Save</button></form>")

    assert controls_in(sweep(z1)) == {'the button "More"': "judged", 'the form "Save"': "judged"}


@pytest.mark.parametrize(
    ("pattern", "message"),
    [
        ("/^[A-Z]{3}$/", "It does not match /^[A-Z]{3}$/"),
        ("/^07[0-9]{7}$/", "It must begin with 07, and have 9 digits"),
    ],
)
def test_a_value_is_corrected_by_the_pattern_that_the_message_gives(z1, serve, pattern, message):
    script = f"""document.forms[0].onsubmit = () => {{
  if ({pattern}.test(named.value)) save();
  else said.textContent = "{message}";
  return false;
}};"""
    field = "<p><input aria-label=Code id=named><span id=said role=alert></span></p>"
    serve(SAVE + script, f"<form>{field}<button>Save</button></form>")

    assert steps_in(sweep(z1)) == {("fill form", 'click "Save"')}


def test_the_field_that_is_marked_as_invalid_is_named_and_not_one_with_help(z1, serve):
    helped = "<p><input aria-label=Name><span role=alert>As it is on the packet</span></p>"
    refusing = "town.ariaInvalid = 'true'; return false"
    town = "<p><input aria-label=Town id=town></p>"
    serve("", f'<form onsubmit="{refusing}">{helped}{town}<button>Save</button></form>')

    swept = z1.value("sweep", url="/", scope="page", states=["healthy"])

    [gap] = (each for each in swept["coverage"] if each["kind"] == "control")
    assert gap["reason"] == "its Town field refused the value"


@pytest.mark.parametrize(
    ("accept", "kind"),
    [("", "image/png"), ("text/html", "text/html"), ("text/plain", "text/plain")],
)
def test_a_file_field_gets_a_file_that_it_takes(z1, serve, accept, kind):
    script = f"""file.onchange = () => file.files[0].type === "{kind}" &&
      get("/api/files", {{method: "POST"}}).catch(() => part().textContent = "No luck")"""
    serve(script, f"<input type=file aria-label=File id=file accept='{accept}'>")

    assert steps_in(sweep(z1)) == {('choose a file in "File"',)}


def test_a_page_that_the_browser_has_posted_is_not_used_further(z1, site):
    swapping = "go.hidden = true, wait.hidden = false"
    buttons = "<button id=go>Save</button><button id=wait type=button hidden disabled>Wait</button>"
    form = f'<form method=post action=/beds onsubmit="{swapping}">{FIELDS}{buttons}</form>'
    site.routes["/"] = html(f"<h1>Garden</h1>{form}")

    swept = sweep(z1, "repeat")

    assert controls_in(swept) == {'the form "Save"': "judged"}
    assert swept["problems"] == []


def test_a_search_beside_a_form_does_not_let_its_made_up_input_through(z1, site, serve):
    script = "go.onclick = () => named.value && get(`/guestbook?name=${named.value}`)"
    body = f"<input type=search aria-label=Find><form>{FIELDS}</form><button id=go>Go</button>"
    serve(f'careful("/api/beds"); {script}', body)

    sweep(z1)

    assert [each.path for each in site.seen if "guestbook" in each.path] == []


@pytest.mark.parametrize(
    "button",
    ["<input type=button value=Save %s>", "<button type=button aria-label=Save %s></button>"],
)
def test_the_button_beside_a_forms_last_field_sends_it(z1, serve, button):
    serve(SAVE, f"<form>{FIELDS}<p><input aria-label=Soil>{button % 'onclick=save()'}</p></form>")

    assert steps_in(sweep(z1)) == {("fill form", 'click "Save"')}


OPTIONS = """<div id=list hidden>%s<div id=option %s>Clay</div></div>"""
LISTS = {
    "a button": (
        "<button type=button id=soil aria-haspopup=listbox>Choose</button>",
        OPTIONS % ("", "role=option"),
    ),
    "a field under its placeholder": (
        """<div id=soil style="position: relative"><input role=combobox aria-label=Soil>
          <span style="position: absolute; inset: 0">Choose</span></div>""",
        OPTIONS % ("", "role=option"),
    ),
    "options for screen readers alone": (
        "<input id=soil role=combobox readonly aria-label=Soil>",
        OPTIONS
        % (
            '<div role=listbox style="height: 0px; width: 0px; overflow: hidden">'
            "<div role=option style='width: 9px'>Clay</div></div>",
            "class=select-item-option",
        ),
    ),
    "a chosen option first": (
        "<input id=soil role=combobox readonly aria-label=Soil value=Sand>",
        OPTIONS % ("<div role=option aria-selected=true>Sand</div>", "role=option"),
    ),
}


@pytest.mark.parametrize("kind", LISTS)
def test_a_required_list_of_a_librarys_own_gets_an_option(z1, serve, kind):
    field, options = LISTS[kind]
    script = """let chosen = false;
soil.onclick = () => list.hidden = false;
option.onclick = () => chosen = list.hidden = true;
document.forms[0].onsubmit = () => (chosen && save(), false);"""
    serve(SAVE + script, f"<form>{FIELDS}{field}<button>Save</button></form>{options}")

    assert ("fill form", 'click "Save"') in steps_in(sweep(z1))


@pytest.mark.parametrize(
    ("attribute", "pattern"),
    [("class=date-picker", r"\d{4}-\d\d-\d\d"), ("placeholder=DD.MM.YYYY", r"\d\d\.\d\d\.\d{4}")],
)
def test_a_text_field_for_a_date_gets_one(z1, serve, attribute, pattern):
    script = (
        f"document.forms[0].onsubmit = () => (/^{pattern}$/.test(named.value) && save(), false)"
    )
    field = f"<input aria-label=Sown id=named {attribute}>"
    serve(SAVE + script, f"<form>{field}<button>Save</button></form>")

    assert steps_in(sweep(z1)) == {("fill form", 'click "Save"')}


def test_a_dialog_that_sends_nothing_is_a_gap_though_its_twin_for_editing_sends(z1, serve):
    script = """let mayBeSent;
const open = (may) => (mayBeSent = may, box.showModal());
add.onclick = () => open(false);
edit.onclick = () => open(true);
go.onclick = () => mayBeSent && save();"""
    dialog = f"<dialog id=box>{FIELDS}<button id=go>Save</button></dialog>"
    serve(SAVE + script, f"<button id=add>Add</button><button id=edit>Edit</button>{dialog}")

    swept = sweep(z1)

    assert steps_in(swept) == {('click "Edit"', "fill form", 'click "Save"')}
    assert controls_in(swept)['the form "Save"'] == "gap"


def test_a_button_that_adds_does_not_send_the_search_beside_it(z1, serve):
    adding = "<button onclick='get(`/api/beds`, {method: `POST`}).catch(() => {})'>Add bed</button>"
    serve("", f"<p><input type=search aria-label=Find>{adding}</p>")

    assert steps_in(sweep(z1)) == {('click "Add bed"',)}


def test_a_new_password_differs_from_the_old_one(z1, serve):
    fields = "".join(
        f"<p><input type=password required name={each} id={each}></p>"
        for each in ("oldPassword", "named", "again")
    )
    sending = "named.value === again.value && named.value !== oldPassword.value && save()"
    serve(SAVE, f'<form onsubmit="{sending}; return false">{fields}<button>Save</button></form>')

    assert steps_in(sweep(z1)) == {("fill form", 'click "Save"')}


def test_an_optional_field_that_takes_no_value_is_left_empty(z1, serve):
    coupon = "<p><input aria-label=Coupon id=coupon></p>"
    sending = "coupon.value ? coupon.ariaInvalid = 'true' : save(); return false"
    serve(SAVE, f'<form onsubmit="{sending}">{FIELDS}{coupon}<button>Save</button></form>')

    assert steps_in(sweep(z1)) == {("fill form", 'click "Save"')}


def test_a_button_of_htmx_outside_a_form_sends_no_field_near_it(z1, serve_with_htmx):
    serve_with_htmx("<div><input aria-label=Name><button hx-put=/api/pins>Pin</button></div>")

    assert steps_in(sweep(z1)) == {('click "Pin"',)}


def test_a_disabled_field_of_a_form_is_no_gap(z1, serve):
    idle = "<p><input aria-label=Days disabled></p>"
    serve(SAVE, f"<form onsubmit='save(); return false'>{idle}{FIELDS}<button>Save</button></form>")

    assert controls_in(sweep(z1)) == {'the form "Save"': "judged"}


RADIX = """import { Select } from "radix-ui";
import { createRoot } from "react-dom/client";
const items = ["Sun", "Shade"].map((each) => (
  <Select.Item key={each} value={each}><Select.ItemText>{each}</Select.ItemText></Select.Item>
));
function save(event) {
  event.preventDefault();
  fetch(`/api/${new FormData(event.target).get("light")}`, { method: "PUT" }).catch(() => {});
}
createRoot(root).render(
  <form onSubmit={save}>
    <input aria-label="Name" />
    <Select.Root name="light" defaultValue="Sun">
      <Select.Trigger><Select.Value /></Select.Trigger>
      <Select.Portal><Select.Content position="popper">{items}</Select.Content></Select.Portal>
    </Select.Root>
    <button>Save</button>
  </form>,
);"""


def test_another_option_is_chosen_in_a_select_of_radix_that_has_one(z1, site):
    site.routes["/"] = html("<div id=root></div><script src=/bundle.js></script>")
    site.routes["/bundle.js"] = bundled(z1.project, "vite-react19", main=RADIX)

    assert [each["endpoint"] for each in sweep(z1)["results"]] == ["PUT /api/Shade"]


def test_a_list_that_reads_its_options_as_it_opens_is_swept_and_chosen_from(z1, serve):
    script = """opener_.onclick = async () => {
  const [bed] = await get("/api/seeds").catch(() => []);
  if (!bed) return;
  list.innerHTML = `<p role=option>${bed}</p>`;
  list.onclick = () => list.replaceWith(opener_.dataset.chosen = bed);
};
document.forms[0].onsubmit = () => !(opener_.dataset.chosen ? save() : true);"""
    opener = "<button id=opener_ type=button role=combobox aria-haspopup=dialog>Seed</button>"
    form = f"<form>{FIELDS}{opener}<div id=list role=listbox></div><button>Save</button></form>"
    serve(SAVE + script, form)

    assert steps_in(sweep(z1)) == {("open a list",), ("fill form", 'click "Save"')}
