"""What a page leaves behind when a request has failed, beside or in place of its message."""

import pytest

from tests.harness.exported import outcomes_of
from tests.harness.site import Reply, as_json
from tests.harness.z1_process import run_z1

HTML = {"Content-Type": "text/html"}
FORM = "<form><input aria-label=Name id=field><button id=save>Save</button></form><p id=out></p>"
SAVING = """document.forms[0].onsubmit = () => {
  %(before)s;
  get("/api/beds/1", {method: "PUT", body: field.value}).then(
    () => { %(unlock)s; out.textContent = "Done"; },
    () => { out.innerHTML = "No luck"; %(failed)s; },
  );
  return false;
};"""
LOCKS = {
    "disabled": ("save.disabled = true", "save.disabled = false"),
    "no pointer": ('save.form.style.pointerEvents = "none"', 'save.form.style = ""'),
}


def verdicts(z1, *states):
    swept = z1.value("sweep", url="/", scope="page", states=list(states))
    return [(each["state"], each["verdict"]) for each in swept["results"]]


@pytest.mark.parametrize(
    ("lock", "failed", "verdict"),
    [
        ("disabled", "", "stuck"),
        ("no pointer", "", "stuck"),
        ("disabled", "save.disabled = false", "ok"),
        ("disabled", 'out.innerHTML += "<button>Try again</button>"', "ok"),
        ("no pointer", 'save.form.style = ""; document.body.style.pointerEvents = "none"', "ok"),
    ],
)
def test_a_control_that_stays_locked_beside_the_message_is_stuck(z1, serve, lock, failed, verdict):
    before, unlock = LOCKS[lock]
    serve(SAVING % {"before": before, "unlock": unlock, "failed": failed}, FORM)

    assert verdicts(z1, "error", "forbidden") == [("error", verdict), ("forbidden", "ok")]


def test_the_test_for_a_locked_control_passes_once_it_is_unlocked(z1, serve):
    before, unlock = LOCKS["disabled"]
    serve(SAVING % {"before": before, "unlock": unlock, "failed": ""}, FORM)
    [problem] = z1.value("sweep", url="/", scope="page", states=["error"])["problems"]
    run = run_z1("export", "playwright", "-", "--finding", problem["id"], cwd=z1.project)

    faulty = outcomes_of({"locked.spec.ts": run.stdout})
    serve(SAVING % {"before": before, "unlock": unlock, "failed": unlock}, FORM)
    mended = outcomes_of({"locked.spec.ts": run.stdout})

    assert problem["title"] == 'The user cannot try again when "Save" fails'
    assert (faulty, mended) == ({"locked.spec.ts": "fails"}, {"locked.spec.ts": "passes"})


@pytest.mark.parametrize(
    ("style", "text", "verdict"),
    [
        ("toast toast-success", "Gespeichert", "false_success"),
        ("toast toast-info", "Wird gespeichert", "ok"),
        ("toast toast-success", "Wird gespeichert…", "ok"),
    ],
)
def test_a_success_message_that_comes_before_the_reply_is_false(z1, serve, style, text, verdict):
    before = f"part().outerHTML = '<div class=\"{style}\">{text}</div>'"
    serve(SAVING % {"before": before, "unlock": "", "failed": ""}, FORM)

    assert verdicts(z1, "error") == [("error", verdict)]


@pytest.mark.parametrize("first", [["Ferns", "Ivy"], ["2 days ago", "3 days ago"]])
def test_a_list_that_is_read_again_with_other_records_claims_no_success(z1, site, serve, first):
    names = iter([first, *[["Moss", "Reed"]] * 9])
    site.routes["/api/beds"] = lambda _: as_json(next(names))
    script = """const load = () => get("/api/beds")
  .then((all) => list.innerHTML = all.map((each) => `<li>${each}</li>`).join(""), () => {});
water.onclick = () => fetch("/api/beds/1", {method: "PUT"}).then(load);
load();"""
    serve(script, "<ul id=list></ul><button id=water>Water</button>")

    swept = z1.value("sweep", url="/", trigger="#water", states=["error"])

    assert [each["verdict"] for each in swept["results"]] == ["silent"]


def test_a_toast_that_has_gone_is_not_missed_for_a_failed_refresh(z1, serve):
    script = """rename.onclick = () => {
  const icon = '<svg width="9" height="9"></svg>';
  part().outerHTML = `<div id=said role=status style="position: fixed">${icon}Name changed</div>`;
  setTimeout(() => said.remove(), 4000);
  get("/api/beds").catch(() => {});
};"""
    serve(script, "<button id=rename>Go on</button>")

    assert verdicts(z1, "error") == [("error", "ok")]


@pytest.mark.parametrize(("removes", "verdict"), [("true", "false_success"), ("false", "silent")])
def test_a_row_that_goes_though_its_removal_failed_is_a_false_success(
    z1, serve_with_htmx, removes, verdict
):
    button = "<button hx-delete=/beds/%d hx-swap=none>Remove</button>"
    rows = "".join(f"<li><b>{e}</b>{button % at}</li>" for at, e in enumerate(("Ferns", "Ivy")))
    script = f"""for (const name of ["htmx:after:request", "htmx:afterRequest"])
  addEventListener(name, ({{target}}) => {removes} && target.closest("li").remove());"""
    serve_with_htmx(f"<ul>{rows}</ul>", script)

    assert verdicts(z1, "error") == [("error", verdict)]


def test_a_post_of_htmx_with_no_look_of_waiting_or_failing_is_silent(z1, serve_with_htmx):
    serve_with_htmx("<button hx-post=/archive>Pack up</button>")

    assert verdicts(z1, "loading", "error") == [("loading", "silent"), ("error", "silent")]


def test_a_search_that_listens_only_for_keys_is_swept_with_a_word_of_the_page(
    z1, site, serve_with_htmx
):
    site.routes["/rows"] = Reply("<tr><td>Ferns</td></tr>", headers=HTML)
    field = "<input type=search name=q hx-get=/rows hx-trigger=keyup hx-target=tbody>"
    serve_with_htmx(f"{field}<table><tbody><tr><td>Ferns<tr><td>Ivy</table>")

    [result] = z1.value("sweep", url="/", scope="page", states=["error"])["results"]

    assert (result["steps"], result["verdict"]) == (['type in "q"'], "silent")
    assert [each.path for each in site.seen if "/rows" in each.path] == ["/rows?q=Ferns"]


def test_a_closed_menu_in_a_row_that_shows_on_hover_is_opened_first(z1, serve):
    style = "<style>li div { visibility: hidden } li:hover div { visibility: visible }</style>"
    menu = "<p id=menu hidden><button id=drop>Remove</button></p>"
    script = """more.onclick = () => menu.hidden = false;
drop.onclick = () => get("/api/beds/1", {method: "DELETE"}).catch(() => part().append("Oops"));"""
    serve(script, f"{style}<ul><li>Ferns<div><button id=more>More</button>{menu}</div></ul>")

    [result] = z1.value("sweep", url="/", scope="page", states=["error"])["results"]

    assert result["steps"] == ['click "More"', 'click "Remove"']


def test_webpacks_frame_for_errors_neither_covers_a_control_nor_is_a_message(z1, serve):
    style = "position: fixed; inset: 0; width: 100%; height: 100%"
    frame = f"<iframe id=react-refresh-overlay style='{style}' srcdoc='Error 1 of 1'></iframe>"
    script = f"""const cover = () => document.body.insertAdjacentHTML("beforeend", `{frame}`);
cover();
drop.onclick = () => get("/api/beds/1", {{method: "DELETE"}}).catch(cover);"""
    serve(script, "<button id=drop>Remove</button>")

    assert verdicts(z1, "error") == [("error", "silent")]


def test_an_accepted_finding_does_not_hide_a_lesser_fault_that_comes_later(z1, serve, tmp_path):
    def gate(failed, *flags):
        failed = f'field.value = ""; {failed}'
        serve(SAVING % {"before": "", "unlock": "", "failed": failed}, FORM)
        asked = ("--scope=page", "--url=/", "--state=error", f"--baseline={tmp_path}/base.json")
        return run_z1("sweep", *asked, *flags, cwd=z1.project)

    gate("", "--update-baseline")
    unchanged, worse = gate(""), gate('out.innerHTML = ""')
    accepted = gate('out.innerHTML = ""', "--update-baseline"), gate('out.innerHTML = ""')

    assert [each.returncode for each in (unchanged, worse, *accepted)] == [0, 1, 0, 0]
    assert "a further fault (nothing says that it failed): What was typed is lost" in worse.stdout


@pytest.mark.parametrize(
    ("then", "verdict"), [("() => {}", "silent"), ('() => alert("Gone")', "false_success")]
)
def test_the_question_before_a_write_claims_no_success(z1, serve, then, verdict):
    script = f"""drop.onclick = () => confirm("Are you sure?") &&
      fetch("/api/beds/1", {{method: "DELETE"}}).then({then}).then(() => get("/api/beds"));"""
    serve(script, "<button id=drop>Drop</button>")

    swept = z1.value("sweep", url="/", scope="page", states=["error"], match="DELETE /api/beds/*")

    assert [each["verdict"] for each in swept["results"]] == [verdict]


@pytest.mark.parametrize("detail", ["", "at save (http://localhost/own.js:3:7)"])
def test_an_error_page_in_place_of_the_app_is_one_fault_whatever_it_shows(z1, serve, detail):
    script = f"""done.onchange = () => get("/api/beds/1", {{method: "PUT"}})
      .catch(() => document.body.innerHTML = "<h2>No luck</h2><pre>{detail}</pre>");"""
    links = "<nav><a href=/#beds>Beds</a> <a href=/#seeds>Seeds</a> <a href=/#tools>Tools</a></nav>"
    serve(script, f"{links}<label><input type=checkbox id=done checked>Watered</label>")

    assert verdicts(z1, "error") == [("error", "crashed")]


@pytest.mark.parametrize(("path", "verdict"), [("connect", "silent"), ("events", "ok")])
def test_a_post_whose_reply_the_page_reads_is_no_analytics(z1, serve, path, verdict):
    script = f"""go.onclick = () => get("/api/{path}", {{method: "POST"}})
      .then((reply) => reply.url && location.assign(reply.url), () => {{}});"""
    serve(script, "<button id=go>Go</button>")

    assert verdicts(z1, "error") == [("error", verdict)]


@pytest.mark.parametrize(
    ("read", "verdict"),
    [("reply.text()", "unsure"), ("reply.json().then(JSON.stringify)", "garbled")],
)
def test_json_that_only_z1_has_put_into_an_error_is_not_the_pages_fault(z1, serve, read, verdict):
    serve(f"""const out = part();
out.textContent = "One moment";
fetch("/api/beds").then((reply) => reply.ok ? reply.json() : {read})
  .then((said) => out.textContent = said);""")

    assert verdicts(z1, "loading", "error") == [("loading", "ok"), ("error", verdict)]


def test_an_error_that_goes_uncaught_behind_z1s_own_json_is_a_crash(z1, serve):
    serve("""const out = part();
fetch("/api/beds").then(async (reply) => {
  out.textContent = await reply.text();
  if (!reply.ok) throw Error("Refused");
});""")

    assert verdicts(z1, "error") == [("error", "crashed")]


def test_a_divider_whose_parent_has_another_class_is_no_spinner(z1, serve):
    body = '<div id=bar><hr style="width: 9px; height: 9px; background: red"></div>'
    script = (
        """get("/api/beds").then((all) => (bar.className = "full", show(part())(all)), () => {})"""
    )
    serve(script, body)

    assert verdicts(z1, "error") == [("error", "silent")]


def test_a_success_message_for_one_write_claims_nothing_of_the_next(z1, serve):
    script = """save.onclick = () => get("/api/beds", {method: "POST"}).then(() => {
  part().outerHTML = '<div class="toast toast-success">Bed created</div>';
  get("/api/order", {method: "PUT"}).catch(() => part().textContent = "Could not sort");
}, () => part().textContent = "No luck");"""
    serve(script, "<button id=save>Save</button>")

    assert verdicts(z1, "error") == [("error", "ok"), ("error", "ok")]


def test_choosing_a_file_twice_is_no_double_submit(z1, serve):
    script = """photo.onchange = () => { out.textContent = "One moment";
      get("/api/photos", {method: "POST"}).then(() => out.textContent = "Done") }"""
    serve(script, "<input type=file id=photo><p id=out></p>")

    swept = z1.value("sweep", url="/", scope="page", states=["loading", "repeat"])

    assert [each["verdict"] for each in swept["results"]] == ["ok", "skipped"]
    assert swept["results"][0]["steps"] == ['choose a file in "file"']


@pytest.mark.parametrize("sign", ["drop.disabled = true", 'drop.classList.add("pale")'])
def test_a_button_with_very_many_classes_shows_that_it_waits(z1, serve, sign):
    classes = " ".join(f"utility-{each}" for each in range(60))
    icon = '<svg width="9" height="9"></svg>'
    script = f"""drop.onclick = () => {{ {sign}; get("/api/beds/1", {{method: "DELETE"}})
      .then(() => drop.remove()) }}"""
    style = "<style>.pale { opacity: 0.5 }</style>"
    serve(script, f'{style}<button id=drop class="{classes}">{icon}</button>')

    assert verdicts(z1, "loading") == [("loading", "ok")]


def test_a_name_that_was_typed_only_to_confirm_is_no_lost_input(z1, serve):
    script = SAVING % {"before": "", "unlock": "", "failed": 'field.value = ""'}
    serve(script, f'<div><p>Type "North bed" to confirm</p>{FORM}</div>')

    assert verdicts(z1, "error") == [("error", "ok")]


def test_what_only_a_success_stores_is_not_forgotten_by_a_failure(z1, site, serve):
    script = """if (location.hash) part().textContent = "No luck";
more.onclick = () => get("/api/beds").then(
  (all) => { localStorage.look = "a-long-and-telling-word"; show(part())(all) },
  () => { location.hash = "/failed"; location.reload() });
if (!sessionStorage.seen) get("/api/seeds").then(show(part()), () => {});
sessionStorage.seen = 1;"""
    serve(script, "<button id=more>More</button>")

    swept = z1.value("sweep", url="/", trigger="#more", states=["error"])

    assert [each["verdict"] for each in swept["results"]] == ["ok"]


def test_a_rows_menu_that_closes_has_removed_no_record(z1, serve):
    menu = "<div id=menu hidden><p>Share</p><a href=# id=star>Star</a></div>"
    script = """more.onclick = () => menu.hidden = false;
star.onclick = () => {
  menu.hidden = true;
  get("/api/beds/1", {method: "PUT"}).then(() => location.reload(), () => part().append("Oops"));
  return false;
};"""
    serve(script, f"<p>Share</p><ul><li>Ferns<button id=more>More</button>{menu}</ul>")

    assert verdicts(z1, "error") == [("error", "ok")]


@pytest.mark.parametrize(
    ("waiting", "failed", "found"),
    [
        ("<progress></progress>", "", ["The page never stops loading"]),
        ("<progress></progress>", "out.replaceChildren()", []),
        ("<progress></progress>", "part().append('Trying again')", []),
        ("<button>Select…</button>", "", []),
        ("<hr class=select-placeholder>", "", []),
        ("No such bed", "", ["Waiting and failing look the same"]),
    ],
)
def test_a_toast_does_not_excuse_a_page_that_goes_on_waiting(
    z1, site, serve, waiting, failed, found
):
    site.routes["/api/bed"] = as_json({"name": "North bed", "soil": "Clay", "size": "Large"})
    serve(f"""const out = part();
out.innerHTML = "{waiting}";
get("/api/bed").then((bed) => out.innerHTML = "<p>" + Object.values(bed).join("<p>"), () => {{
  part().outerHTML = '<div role=alert style="position: fixed">No luck</div>';
  {failed};
}});""")

    swept = z1.value("sweep", url="/", states=["error"])

    assert [each["title"].partition(" when")[0] for each in swept["problems"]] == found


def test_a_failed_search_may_put_its_message_in_the_old_rows_place(z1, site, serve):
    names = ["North bed", "South bed", "West bed", "East bed"]
    site.routes["/api/beds"] = lambda seen: as_json(names[:1] if "q=" in seen.path else names)
    script = """const load = (query) => get(`/api/beds${query}`).then(
  (all) => list.innerHTML = all.map((each) => `<li>${each}`).join(""),
  () => list.innerHTML = "No luck");
field.oninput = () => load(`?q=${field.value}`);
load("");"""
    serve(script, "<input type=search aria-label=Find id=field><ul id=list></ul>")

    assert verdicts(z1, "error") == [("error", "ok")] * 2


def test_a_spinner_that_fades_out_tells_of_no_failure(z1, serve):
    script = """const icon = (name) => `Drop<svg class="${name}" width=9 height=9></svg>`;
drop.onclick = () => {
  drop.innerHTML = icon("loading");
  get("/api/beds/1", {method: "DELETE"}).then(() => part().append("Gone"), () => {
    drop.innerHTML = icon("loading leaving");
    setTimeout(() => drop.innerHTML = "Drop", 300);
  });
};"""
    serve(script, "<button id=drop>Drop</button>")

    assert verdicts(z1, "error") == [("error", "silent")]


@pytest.mark.parametrize(("broken", "verdict"), [('field.value = ""', "ok"), ("", "silent")])
def test_a_form_that_goes_on_after_a_broken_200_has_no_failure_to_tell(z1, serve, broken, verdict):
    script = f"""document.forms[0].onsubmit = () => {{
  const body = JSON.stringify({{name: field.value}});
  fetch("/api/beds", {{method: "POST", body}}).then((reply) => reply.json()).then(
    (bed) => (field.value = "", out.textContent = `Bed ${{bed.id}} is sown`),
    () => {{ {broken} }},
  );
  return false;
}};"""
    serve(script, FORM)

    assert verdicts(z1, "malformed") == [("malformed", verdict)]


def test_an_error_message_after_a_made_up_reply_is_no_look_of_success(z1, serve):
    script = """document.forms[0].onsubmit = () => {
  fetch("/api/beds", {method: "POST", body: field.value})
    .then((reply) => reply.headers.get("x-receipt"), () => null)
    .then((receipt) => out.textContent = receipt ? "Planted" : "Could not plant it");
  return false;
};"""
    serve(script, FORM)

    assert verdicts(z1, "error") == [("error", "ok")]


@pytest.mark.parametrize(("said", "verdict"), [("Oops", "crashed"), ("No beds yet", "ok")])
def test_a_slip_on_an_empty_list_that_ends_in_an_error_message_is_a_crash(z1, serve, said, verdict):
    script = f"""get("/api/beds").then((beds) => out.textContent = beds[0].trim())
  .catch((error) => console.error(error, out.textContent = "{said}"));"""
    serve(script, "<p id=out></p>")

    assert verdicts(z1, "empty") == [("empty", verdict)]


def test_the_end_of_a_list_that_always_says_that_it_loads_is_a_sign_of_waiting(z1, serve):
    script = """new IntersectionObserver(([{isIntersecting}]) => isIntersecting &&
  get("/api/beds").then((beds) => more.replaceWith(beds.join()))).observe(more);"""
    serve(script, "<p style='height: 1500px'>Ferns</p><p id=more class=loading>More…</p>")

    assert verdicts(z1, "loading") == [("loading", "ok")]


@pytest.mark.parametrize(
    ("beds", "said", "verdict"),
    [
        (["Ferns", "Ivy"], "Something went wrong", "crashed"),
        (["Ferns", "Ivy"], "Oops, we could not find any", "ok"),
        (["Ferns"], "Something went wrong", "ok"),
    ],
)
def test_an_error_page_for_an_empty_list_is_a_crash(z1, site, serve, beds, said, verdict):
    serve(f'get("/api/beds").then((all) => out.textContent = all[0] ?? "{said}")', "<p id=out></p>")
    site.routes["/api/beds"] = as_json(beds)

    assert verdicts(z1, "empty") == [("empty", verdict)]


@pytest.mark.parametrize(
    ("shown", "verdict"),
    [
        ("`${name}: ${sown}`", "garbled"),
        ("`${name}: ${new Date(sown).toLocaleDateString('en-GB')}`", "garbled"),
        ("`${name}: ${sown ?? 'not yet'}`", "skipped"),
    ],
)
def test_a_null_of_the_real_reply_that_shows_is_garbled(z1, site, serve, shown, verdict):
    script = f'get("/api/beds").then(([{{name, sown}}]) => out.textContent = {shown})'
    serve(script, "<p id=out>One moment</p>")
    site.routes["/api/beds"] = as_json([{"id": 1, "name": "Ferns", "sown": None}])

    assert verdicts(z1, "loading", "sparse") == [("loading", "ok"), ("sparse", verdict)]


@pytest.mark.parametrize(
    ("declared", "shown", "verdict"),
    [
        ("string | null", "note.trim()", "crashed"),
        ("string | null", "note?.trim() ?? 'No note'", "ok"),
        ("string", "note.trim()", "skipped"),
    ],
)
def test_a_field_is_null_if_the_projects_type_says_so(z1, site, serve, declared, shown, verdict):
    serve(f'get("/api/beds").then(([{{note}}]) => out.textContent = {shown})', "<p id=out></p>")
    site.routes["/api/beds"] = as_json([{"id": 1, "name": "Ferns", "note": "Shady"}])
    (z1.project / "bed.ts").write_text(f"type Bed = {{id: number; name: string; note: {declared}}}")

    assert verdicts(z1, "loading", "sparse")[1] == ("sparse", verdict)


def test_a_switch_of_a_row_that_stays_beside_a_toast_is_not_rolled_back(z1, serve):
    script = """toggle.onclick = () => {
  toggle.ariaChecked = "true";
  toggle.firstChild.dataset.state = "checked";
  get("/api/beds/1", {method: "PATCH"}).then((saved) => saved.row.id, () => toast.hidden = false);
};"""
    knob = "<span style='display: block; padding: 9px; background: gray'></span>"
    toast = "<p id=toast hidden role=alert style='position: fixed; right: 0'>No luck</p>"
    serve(script, f"<ul><li>Water <button id=toggle role=switch>{knob}</button></ul>{toast}")

    assert verdicts(z1, "error") == [("error", "no_rollback")]


@pytest.mark.parametrize(("style", "verdict"), [("", "ok"), ("font-weight: 700", "no_rollback")])
def test_a_rows_new_class_is_a_change_only_if_it_shows(z1, serve, style, verdict):
    script = """pin.onclick = () => {
  row.className = "touched";
  toast.textContent = "One moment";
  get("/api/beds/1", {method: "PATCH"}).then((saved) => toast.textContent = "",
    () => toast.textContent = "No luck");
};"""
    rows = "<ul><li id=row><span>Water</span> <button id=pin>Pin</button></ul>"
    toast = "<p id=toast role=alert style='position: fixed; right: 0'></p>"
    serve(script, f"<style>.touched span {{ {style} }}</style>{rows}{toast}")

    assert verdicts(z1, "error") == [("error", verdict)]


def test_the_notice_of_a_resize_observer_is_no_crash(z1, serve):
    script = """new ResizeObserver(() => out.textContent === "No luck" && out.offsetWidth < 300 &&
  (out.style.width = `${out.offsetWidth + 50}px`)).observe(out);
careful("/api/beds", out);"""
    serve(script, "<p id=out style='display: inline-block'></p>")

    assert verdicts(z1, "error") == [("error", "ok")]


def test_a_change_that_is_stored_to_be_sent_later_may_stay(z1, serve):
    script = """done.onchange = () => fetch("/api/beds/1", {method: "PATCH"}).catch(() =>
  localStorage.queue = JSON.stringify([{method: "PATCH", url: "/api/beds/1"}]));"""
    serve(script, "<label><input type=checkbox id=done> Watered</label>")

    assert verdicts(z1, "error", "offline") == [("error", "no_rollback"), ("offline", "ok")]


@pytest.mark.parametrize(("box", "said"), [("role=tabpanel", "No luck"), ("", "It failed")])
def test_an_error_that_stays_in_one_of_several_alike_boxes_is_found(z1, serve, box, said):
    script = """const load = () => get("/api/beds").then(show(out), () => trouble.hidden = false);
again.onclick = load;
load();"""
    trouble = f"<div id=trouble hidden><p>{said}</p><button id=again>Retry</button></div>"
    boxes = (f"<div class=box {box}>{each}</div>" for each in (f"<p id=out></p>{trouble}", "<hr>"))
    serve(script, "".join(boxes))

    assert verdicts(z1, "recovered") == [("recovered", "no_recovery")]
