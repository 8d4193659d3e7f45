"""Verdicts, from recorded visits alone."""

import pytest

from tests.harness.visits import sent, view, visit
from z1py.contract.views import Mark, Reach
from z1py.sweep.checks import checks, outdated
from z1py.sweep.evidence.evidence import Evidence
from z1py.sweep.evidence.views import is_disabled, is_named_for_waiting
from z1py.sweep.evidence.visit import Reload
from z1py.sweep.judging.verdicts import Judgement, confirmed, judge

TITLE = "h1>Plants"
HEALTHY = visit(TITLE, "li>Fern")
REFERENCES = {"empty": visit(TITLE, "Keine"), "loading": visit(TITLE, ".ring")}
READ = sent("GET /api/plants")
ADD = sent("POST /api/plants", '{"name": "Zinnia"}', step=1)
REMOVE = sent("DELETE /api/plants/1", step=1)
FORM = view(TITLE, "input>Zinnia", "button>Los", typed=["Zinnia"])
ROWS = view(TITLE, "li>Fern", "li>Fig")


def written(state, *shown, write=ADD, calls=None, pending=None, success=None, **fields):
    """The verdict on a page that shows this after its write."""
    before = FORM if write.body else ROWS

    def after(*texts, calls=(write,)):
        return visit(TITLE, *texts, before_trigger=before, sent=[READ, *calls])

    evidence = Evidence(
        healthy=[after(*(success or ("button>Los", "Fertig")))] * 2,
        forced={
            "loading": after(*(pending or ("input>Zinnia", "button>Moment"))),
            state: after(*shown, calls=calls or [write]),
        },
        request=write,
        pattern=["*" if each.isdecimal() else each for each in write.segments],
        load=visit(TITLE, "li>Fern", "li>Fig"),
        **{"reply": "made up"} | fields,
    )
    return judge(Evidence.model_validate_json(evidence.model_dump_json()), state)


def removed(*shown):
    return written("error", *shown, write=REMOVE, pending=["li>Fig"], success=["li>Fig"])


def raced(*shown):
    healthy = visit(TITLE, "li>Fig", before_trigger=view(TITLE, "li>Fern"))
    forced = visit(TITLE, *shown, before_release=view(TITLE, "li>Fig"))
    return judged("reordered", forced, healthy)


def failed(*shown, **fields):
    return judged("error", visit(*shown, **fields))


def reloaded(*shown, calls):
    reload = Reload(view=view(TITLE, *shown), sent=calls)
    return judged(
        "error", visit(TITLE, "Kaputt", reload=reload), HEALTHY.model_copy(update={"sent": [READ]})
    )


def saving(request, body):
    return failed(TITLE, "Kaputt", sent=[sent(request, body)])


def lengthened(**reach):
    healthy = visit(TITLE, "li>Fern", "a>Edit", reach=Reach())
    return judged("long", visit(TITLE, "li>Fern and more", "a>Edit", reach=Reach(**reach)), healthy)


def retried(*shown):
    before = view(TITLE, "Kaputt", "button>Nochmal")
    before.marks[-1].is_in_control = True
    return judged("recovered", visit(TITLE, *shown, before_release=before, sent=[READ]))


def deleted(*shown):
    after = visit(TITLE, *shown, before_trigger=ROWS, sent=[REMOVE])
    evidence = Evidence(healthy=[after], forced={}, request=REMOVE, subject_values=["Fern"])
    return Judgement("outdated" if outdated.find(evidence, "healthy") else "ok")


# For each check, the verdicts on a faulty page and on a right one.
FIXTURES = {
    "blank": lambda: (failed(roots=0, error="TypeError"), failed("Kaputt")),
    "crashed": lambda: (failed(TITLE, ".ring", error="Rejected"), failed(TITLE, "Kaputt")),
    "overflows": lambda: (lengthened(out_of_reach=["Edit"]), lengthened()),
    "no_recovery": lambda: (retried("Kaputt", "button>Nochmal"), retried("li>Fern")),
    "outdated": lambda: (deleted("li>Fern", "li>Fig"), deleted("li>Fig")),
    "frozen": lambda: (failed(is_frozen=True), failed(TITLE, "Kaputt")),
    "stuck": lambda: (failed(TITLE, ".ring"), failed(TITLE, ".ring", "Kaputt")),
    "silent": lambda: (
        failed(TITLE, "Keine"),
        failed(TITLE, "Keine", earlier=[view(TITLE, "Kaputt")]),
    ),
    "garbled": lambda: (failed(TITLE, "Fehler: [object Object]"), failed(TITLE, "Fehler [500]")),
    "storm": lambda: (failed(TITLE, "Kaputt", storm_pause=0.01), failed(TITLE, "Kaputt")),
    "overwrites": lambda: (
        saving("PUT /api/plants", "[]"),
        saving("POST /api/log", '{"url": "/api/plants"}'),
    ),
    "signs_out": lambda: (reloaded("Anmelden", calls=[]), reloaded("li>Fern", calls=[READ])),
    "stale": lambda: (raced("li>Fern"), raced("li>Fig")),
    "false_success": lambda: (
        written("error", "button>Los", "Fertig"),
        written("error", "input>Zinnia", "button>Los", "Kaputt"),
    ),
    "lost_input": lambda: (
        written("error", "button>Los", "Zinnia ist kaputt"),
        written("error", "input>Zinnia", "Kaputt"),
    ),
    "no_rollback": lambda: (removed("li>Fig", "Kaputt"), removed("li>Fern", "li>Fig", "Kaputt")),
    "duplicate": lambda: (written("repeat", calls=[ADD, ADD]), written("repeat", calls=[ADD])),
}


def judged(state, forced, healthy=HEALTHY, values=("Fern",), references=REFERENCES, again=None):
    evidence = Evidence(
        healthy=[healthy, again or healthy],
        forced=references | {state: forced},
        reply_values=list(values),
        request=READ,
        pattern=READ.segments,
    )
    return judge(Evidence.model_validate_json(evidence.model_dump_json()), state)


@pytest.mark.parametrize("verdict", [check.verdict for check in checks()])
def test_a_check_finds_its_fault_and_passes_the_right_page(verdict):
    assert [each.verdict for each in FIXTURES[verdict]()] == [verdict, "ok"]


def test_a_state_that_crashed_is_no_reference_for_another():
    crashed_while_spinning = {"empty": visit(TITLE, ".ring", error="TypeError")}

    assert (
        judged("loading", visit(TITLE, ".ring"), references=crashed_while_spinning).verdict == "ok"
    )


@pytest.mark.parametrize(
    ("healthy", "forced", "values"),
    [
        (["Welcome"], ["Welcome"], []),
        (["Welcome", "Try the beta"], ["Welcome"], ["variant-b"]),
        (["Fern"], ["Fern"], ["Fern"]),
        (["Welcome", "time>09:15"], ["Welcome", "time>09:16"], [3]),
    ],
    ids=["analytics", "a flag", "a prefetch", "a clock"],
)
@pytest.mark.parametrize("state", ["loading", "error"])
def test_a_request_whose_data_the_page_does_not_show_is_no_finding(healthy, forced, values, state):
    assert judged(state, visit(*forced), visit(*healthy), values, {}).verdict == "ok"


@pytest.mark.parametrize(
    ("healthy", "forced", "values"),
    [
        (["Hello, Ada"], ["Hello,"], ["Ada"]),
        (["1,234.50 EUR"], ["0.00 EUR"], [1234.5]),
        (["Name", "input>Ada"], ["Name"], ["Ada"]),
        (["li>vue", "aside>vue"], ["li>vue"], ["vue"]),
    ],
)
def test_data_that_goes_missing_without_a_word_is_silent(healthy, forced, values):
    assert judged("error", visit(*forced), visit(*healthy), values, {}).verdict == "silent"


def test_a_refresh_that_fails_and_keeps_the_old_list_without_a_word_is_silent():
    clicked = visit(TITLE, "li>Fern", before_trigger=view(TITLE, "li>Fern"))

    judgement = judged("error", clicked, clicked, references={})

    assert (judgement.verdict, judgement.reason) == ("silent", "looks like the healthy page")


def test_a_page_that_waits_for_what_was_kept_back_is_not_called_stuck():
    assert judged("error", visit(TITLE, ".ring", waited_for="POST /refresh")).verdict == "unsure"


def test_a_finding_that_does_not_repeat_is_unsure():
    assert confirmed(Judgement("stuck"), Judgement("stuck")).verdict == "stuck"
    assert confirmed(Judgement("stuck"), Judgement("ok")).verdict == "unsure"


@pytest.mark.parametrize(
    "text",
    [
        "{}",
        '{"message":"Request failed with status code 500","name":"AxiosError"}',
        "Summe: NaN €",
        "SyntaxError: JSON.parse: unexpected character at line 1",
        "Error at load (http://localhost:4000/src/api.js:3:9)",
    ],
)
def test_a_page_of_nothing_but_a_programs_output_is_garbled(text):
    assert failed(text).verdict == "garbled"


def test_a_page_about_javascript_may_say_undefined():
    healthy = visit(TITLE, "li>Fern", "code>typeof undefined")

    assert judged("error", visit(TITLE, "code>typeof undefined", "Kaputt"), healthy).verdict == "ok"


@pytest.mark.parametrize(("left", "verdict"), [((), "crashed"), (("a>Start", "a>Beete"), "ok")])
def test_a_part_that_takes_the_navigation_down_has_crashed(left, verdict):
    around = (TITLE, "a>Start", "a>Beete")
    references = {"empty": visit(*around, "Keine"), "loading": visit(".ring")}

    judgement = judged(
        "error", visit(*left, "Kaputt"), visit(*around, "li>Fern"), references=references
    )

    assert judgement.verdict == verdict


def test_a_page_with_only_a_floating_button_left_is_blank():
    tools = "aside.tools>Devtools"

    assert judged("error", visit(tools), visit(TITLE, "li>Fern", tools)).verdict == "blank"


def test_a_promise_to_try_again_is_no_message_in_any_language():
    trying = visit(TITLE, "Keine", earlier=[view(TITLE, "Neuer Versuch", times_forced=1)])
    trying.final.times_forced = 2

    assert judged("error", trying).verdict == "silent"


@pytest.mark.parametrize(
    "write",
    [
        sent("PUT /api/plants/1", '{"name": "Zinnia"}', step=1),
        sent("POST /api/plants", '{"name": "Zinnia"}', step=1, idempotency_key="k"),
        sent("POST /api/plants", '{"id": "3f2a9c1e-77aa", "name": "Zinnia"}', step=1),
        sent("POST /api/plants/1", '{"name": "Zinnia"}', step=1),
    ],
    ids=["a PUT", "a key", "an id of the page's own", "an update"],
)
def test_an_idempotent_write_may_be_sent_twice(write):
    assert written("repeat", write=write, calls=[write, write]).verdict == "ok"


def test_an_optimistic_update_needs_no_spinner_and_any_other_write_does():
    assert written("loading", "li>Fig", write=REMOVE).verdict == "ok"
    assert written("loading", "li>Fern", "li>Fig", write=REMOVE).verdict == "silent"


@pytest.mark.parametrize(
    ("write", "body", "verdict"),
    [
        ("POST /api/log", '{"name": "TypeError", "status": 500}', "ok"),
        ("POST /api/save", '{"name": "", "status": null}', "overwrites"),
        ("POST /api/sync", '{"plants": []}', "overwrites"),
        ("POST /api/auth/refresh", "{}", "ok"),
    ],
)
def test_a_write_elsewhere_overwrites_only_if_it_holds_the_missing_data(write, body, verdict):
    forced = visit(TITLE, "Kaputt", sent=[sent(write, body)])
    read = {"request": READ, "pattern": READ.segments, "reply_fields": ["name", "status"]}

    assert (
        judge(Evidence(healthy=[HEALTHY], forced={"error": forced}, **read), "error").verdict
        == verdict
    )


def test_a_write_whose_button_stays_busy_is_stuck():
    assert written("offline", "input>Zinnia", "button>Moment").verdict == "stuck"


@pytest.mark.parametrize(("links", "verdict"), [(["a>Anmelden"], "signs_out"), ([], "ok")])
def test_another_menu_after_a_reload_is_a_sign_out_and_a_shorter_one_is_not(links, verdict):
    reload = Reload(view=view(TITLE, *links, "li>Fern"), sent=[])
    forced = visit(TITLE, "a>Konto", "Kaputt", reload=reload)

    assert judged("error", forced, visit(TITLE, "a>Konto", "li>Fern")).verdict == verdict


def test_an_app_that_waits_behind_a_splash_screen_has_not_unmounted():
    waiting = visit("Einen Moment", roots=0)
    gone = visit("Einen Moment", roots=0, earlier=[view(TITLE)])

    assert (judged("loading", waiting).verdict, judged("loading", gone).verdict) == ("ok", "blank")


def test_a_forced_reply_that_differs_from_the_recorded_html_is_no_crash():
    mismatch = "Uncaught Error: Hydration failed because the server rendered HTML didn't match"

    assert judged("empty", visit(TITLE, "Keine", error=mismatch)).verdict == "ok"
    assert judged("empty", visit(TITLE, "Keine", error="Uncaught Error")).verdict == "crashed"


def test_an_error_that_leaves_the_page_standing_is_not_called_a_crash():
    assert failed(TITLE, error="Rejected").fault.title == "An error goes uncaught"


@pytest.mark.parametrize(
    ("path", "title"),
    [("/", "An error goes uncaught"), ("/login", "The user is sent to another page")],
)
def test_a_form_that_stays_where_a_good_write_moves_on_has_not_sent_its_user_away(path, title):
    done = visit(TITLE, "Fertig", before_trigger=FORM)
    threw = visit(TITLE, "input>Zinnia", error="Rejected", before_trigger=FORM)
    done.final.path, threw.final.path = "/plants", path
    evidence = Evidence(healthy=[done], forced={"error": threw}, request=ADD)

    assert judge(evidence, "error").fault.title == title


def test_a_link_that_waits_for_its_page_with_no_sign_is_the_routers_fault():
    home = view(TITLE, "a>Beds")
    healthy = visit(TITLE, "li>Fern", before_trigger=home)
    healthy.views[-1].path = "/beds"

    found = judged("loading", visit(TITLE, "a>Beds", before_trigger=home), healthy, references={})

    assert (found.verdict, found.fault.cause) == ("silent", "the router shows no wait")


def test_errors_that_go_uncaught_behind_the_same_message_have_one_cause():
    one, other, third = (
        failed(TITLE, message, error=error).fault
        for message, error in (("Kaputt 500", "A"), ("Kaputt 403", "B"), ("Später", "A"))
    )

    assert one.severity == "minor"
    assert one.cause == other.cause != third.cause


def test_a_garbled_message_is_the_fault_although_its_error_goes_uncaught():
    assert failed(TITLE, "Fehler: [object Object]", error="Rejected").verdict == "garbled"


@pytest.mark.parametrize(
    ("late", "meanwhile", "verdict"),
    [
        (["b>Fern"], [], "ok"),
        (["b>Fern", "i>Fig", "u>Ivy"], [], "silent"),
        (["b>Fern"], ["b>Keine"], "silent"),
    ],
)
def test_a_detail_that_comes_late_needs_no_spinner_unless_it_misleads(late, meanwhile, verdict):
    page = [f"h{each}>Part {each}" for each in "abcdefghijklmno"]
    references = {"empty": visit(*page, "b>Keine")}

    found = judged("loading", visit(*page, *meanwhile), visit(*page, *late), references=references)

    assert found.verdict == verdict


def test_a_failure_that_says_there_is_nothing_is_major_however_little_is_lost():
    around = [f"h2>Teil {each}" for each in "abcdef"]
    healthy, none = visit(*around, "li>Fern"), visit(*around, "Keine")

    found = judged("error", none, healthy, references={"empty": none})

    assert (found.verdict, found.fault.severity) == ("silent", "major")


@pytest.mark.parametrize(
    ("name", "verdict"),
    [
        ("board.update", "ok"),
        ("renameBoard", "ok"),
        ("postUpdate", "duplicate"),
        ("update", "duplicate"),
    ],
)
def test_a_call_that_is_named_for_changing_its_record_may_be_sent_twice(name, verdict):
    write = sent(f"POST /api/{name}", '{"name": "Zinnia"}', step=1)

    assert written("repeat", "button>Moment", write=write, calls=[write] * 2).verdict == verdict


@pytest.mark.parametrize(("texts", "verdict"), [(["Nicht gefunden"], "ok"), ([], "blank")])
def test_a_page_that_loses_one_of_its_roots_and_says_something_is_not_blank(texts, verdict):
    healthy = visit(TITLE, "li>Fern", roots=2)
    forced = visit(TITLE, *texts, earlier=[view(TITLE, roots=2)])

    assert judged("error", forced, healthy).verdict == verdict


@pytest.mark.parametrize(
    ("text", "verdict"), [("or", "silent"), ("Lädt", "stuck"), ("加载中", "stuck")]
)
def test_a_filler_that_stays_from_the_wait_is_no_spinner(text, verdict):
    waiting = visit(TITLE, text)

    assert judged("error", waiting, references={"loading": waiting}).verdict == verdict


@pytest.mark.parametrize(
    ("element", "waits", "is_off"),
    [
        ("div.placeholder", True, False),
        ("div.uploading", True, False),
        ("svg.lucide-download", False, False),
        ("input.placeholder:italic.data-[placeholder]:text-gray", False, False),
        ("button.data-[disabled]:opacity-50", False, False),
        ("button.data-[disabled]:opacity-50[role=tab][disabled]", False, True),
    ],
)
def test_a_class_that_only_waits_for_a_state_does_not_show_it(element, waits, is_off):
    mark = Mark(slot=1, element=element, text="", is_shape=True, count=1)

    assert (is_named_for_waiting(mark), is_disabled(mark)) == (waits, is_off)
