import re
from io import BytesIO

import pytest
from PIL import Image
from playwright.sync_api import expect

from tests.harness.site import Site
from tests.harness.waiting import until
from tests.harness.workbench import SHOP, SHOWN_FRAME, bench_on, with_views


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    return with_views(tmp_path_factory.mktemp("views"))


@pytest.fixture(scope="module")
def shared_bench(chromium, folder, shared_site):
    declared = {"ALLOWED_ORIGIN": f"http://localhost:{shared_site.port}"}
    with bench_on(chromium, SHOP, folder, declared, with_view_storage=True) as bench:
        yield bench


@pytest.fixture
def bench(shared_bench, folder):
    """With the environment, the forms and the views as they were at first."""
    yield shared_bench
    with_views(folder)
    shared_bench.page.evaluate("addEventListener('pagehide', () => sessionStorage.clear())")
    shared_bench.page.reload()


@pytest.fixture
def widget(bench):
    bench.call("show_cart")
    expect(bench.view.locator("#globals")).to_contain_text('"item": "tea"')
    return bench.frame


@pytest.fixture
def app(bench):
    bench.call("show_both")
    expect(bench.view.get_by_role("heading")).to_have_text("Plain app")
    until(lambda: bench.frame.evaluate("window.result"))
    return bench.frame


def change_environment(bench):
    bench.press("Dark")
    bench.press("Mobile")
    bench.page.get_by_label("hover").check()
    for label, typed in {
        "Locale": "de_de",
        "Max height": "120px",
        "Safe area bottom": "34",
    }.items():
        bench.page.get_by_label(label).fill(typed)


def test_a_widget_has_a_quick_tools_output_from_its_first_script(bench, widget):
    expect(bench.view.locator("#first")).to_have_text("first: tea")
    assert widget.evaluate("openai.toolOutput") == {"item": "tea", "note": None}
    assert widget.evaluate("openai.toolInput") == {"item": "tea", "gate": ""}


def test_a_widget_shows_while_its_tool_runs(bench, folder):
    bench.call("show_cart", {"gate": "open"}, outcome="Running")
    expect(bench.view.locator("#globals")).to_contain_text('"toolOutput": null')
    (folder / "open").touch()
    expect(bench.view.locator("#globals")).to_contain_text('"note": null')


def test_a_widget_follows_the_environment_without_a_reload(bench, widget):
    widget.evaluate("window.isTheFirstLoad = true")
    change_environment(bench)
    expect(bench.view.locator("#globals")).to_contain_text('"bottom": 34')
    assert (
        widget.evaluate("JSON.parse(JSON.stringify({...openai, isTheFirstLoad}))").items()
        >= {
            "isTheFirstLoad": True,
            "theme": "dark",
            "locale": "de-DE",
            "maxHeight": 120,
            "userAgent": {
                "device": {"type": "mobile"},
                "capabilities": {"hover": True, "touch": True},
            },
        }.items()
    )
    box = bench.page.locator("iframe").bounding_box()
    assert (box["width"], box["height"]) == (390, 120)
    expect(bench.view.locator("html")).to_have_attribute("lang", "de-DE")


def test_an_app_follows_the_environment(bench, app):
    change_environment(bench)
    until(
        lambda: app.evaluate(
            "context.safeAreaInsets.bottom && context.containerDimensions.width == 390"
        )
    )
    assert (
        app.evaluate("context").items()
        >= {
            "theme": "dark",
            "locale": "de-DE",
            "platform": "mobile",
            "deviceCapabilities": {"hover": True, "touch": True},
            "containerDimensions": {"width": 390, "maxHeight": 120},
            "safeAreaInsets": {"top": 0, "right": 0, "bottom": 34, "left": 0},
        }.items()
    )


def test_a_widget_calls_the_tools_that_views_may_call(bench, widget):
    assert widget.evaluate("openai.callTool('double', {n: 4})")["structuredContent"] == {"n": 8}
    expect(bench.message("callTool")).to_contain_text(re.compile(r"\d\d:\d\d.*n: 4.*reply.*n: 8"))
    refusal = widget.evaluate("openai.callTool('model_only').catch((error) => error.message)")
    assert 'ui.visibility lacks "app"' in refusal


def test_a_widgets_state_shows_live_and_survives_a_reload(bench, widget):
    state = bench.inspect("State")
    assert widget.evaluate("openai.setWidgetState({picked: 3}), openai.widgetState.picked") == 3
    expect(state).to_contain_text("picked: 3")
    bench.press("Reload")
    until(lambda: bench.page.wait_for_timeout(20) or widget.is_detached())
    expect(bench.view.locator("#globals")).to_contain_text('"picked": 3')


def test_what_a_widget_would_send_is_only_logged(bench, widget):
    widget.evaluate("""Promise.all([
        openai.sendFollowUpMessage({prompt: 'Order it'}),
        openai.openExternal({href: 'http://localhost:1/pay'}),
        openai.requestModal({params: {step: 2}}),
        open('http://localhost:1/popup'),
    ])""")
    bench.view.get_by_role("link").click()
    logged = {
        "sendFollowUpMessage": "Order it",
        "openExternal": "/pay",
        "requestModal": "step",
        "window.open": "/popup",
        "link click": "/elsewhere",
    }
    for name, said in logged.items():
        expect(bench.message(name)).to_contain_text(re.compile(f"{said}.*not sent"))
    expect(bench.view.get_by_role("heading")).to_have_text("Cart")
    assert len(bench.page.context.pages) == 1


def test_a_widget_sets_its_mode_and_height_keeps_files_and_closes(bench, widget):
    widget.evaluate("openai.notifyIntrinsicHeight(77)")
    expect(bench.page.locator("iframe")).to_have_css("height", "77px")
    assert widget.evaluate("openai.requestDisplayMode({mode: 'pip'})") == {"mode": "pip"}
    assert widget.evaluate("openai.displayMode") == "pip"
    upload = "openai.uploadFile(new File(['x'], 'a.png')).then(openai.getFileDownloadUrl)"
    assert widget.evaluate(upload)["downloadUrl"].startswith("blob:")
    widget.evaluate("void setTimeout(openai.requestClose)")
    expect(bench.response).to_contain_text("The view has closed itself")


def test_an_app_keeps_state_and_is_held_to_what_it_declares(bench, app):
    def request(method, **params):
        return bench.frame.evaluate("([m, p]) => request(m, p)", [method, params])

    assert app.evaluate("typeof openai") == "undefined"
    assert request("ui/request-display-mode", mode="fullscreen") == {"mode": "inline"}
    assert request("sampling/createMessage")["code"] == -32601
    assert request("ui/set-view-state", state="text")["code"] == -32602
    assert "Plain app" in request("resources/read", uri="ui://shop/app")["contents"][0]["text"]
    request("ui/set-view-state", state={"page": 2})
    request("ui/update-model-context", structuredContent={"seen": True})
    expect(bench.inspect("State")).to_contain_text(re.compile("page: 2.*seen: true"))
    bench.press("Reload")
    until(lambda: bench.page.wait_for_timeout(20) or app.is_detached())
    expect(bench.message("ui/initialize")).to_contain_text("page: 2")


def test_a_tool_with_both_kinds_of_view_can_show_either(bench, app):
    bench.press("Apps SDK")
    expect(bench.view.locator("#first")).to_have_text("first: both")


@pytest.mark.parametrize("runtime", ["widget", "app"])
def test_a_view_reaches_only_the_origins_that_it_declares(bench, site, runtime, request):
    view, undeclared = request.getfixturevalue(runtime), Site()
    reach = "port => fetch(`http://localhost:${port}/`, {mode: 'no-cors'}).then(() => 1, () => 0)"
    try:
        assert (view.evaluate(reach, site.port), view.evaluate(reach, undeclared.port)) == (1, 0)
        assert site.seen and not undeclared.seen
    finally:
        undeclared.close()
    blocked = f"connect-src blocked http://localhost:{undeclared.port}/"
    expect(bench.inspect("Console")).to_contain_text(blocked)


def test_a_view_has_storage_of_its_own_and_no_way_into_the_page(bench, widget):
    assert bench.page.evaluate("localStorage.length") == 1
    assert widget.evaluate("localStorage.own = 1, Object.keys(localStorage)") == ["own"]
    for attempt in ("parent.localStorage", "parent.document", "top.location = '/'"):
        tried = f"() => {{ try {{ {attempt} }} catch (error) {{ return error.name }} }}"
        assert widget.evaluate(tried) == "SecurityError"
    on_the_pages_host = re.sub(r"view-\w+\.", "", widget.url)
    assert bench.page.request.get(on_the_pages_host).status == 404


def test_a_views_errors_are_reported_with_their_own_line(bench, folder):
    lines = ["<script>", "console.warn('low', {stock: 1}); Promise.reject('late')", "cart.add()"]
    (folder / "widget.html").write_text("\n".join([*lines, "</script>"]))
    bench.call("show_cart")
    console = bench.inspect("Console")
    expect(console).to_contain_text('low {"stock":1}')
    expect(console).to_contain_text(re.compile(r"cart is not defined\s+at view:3:1"))
    expect(console).to_contain_text("Unhandled rejection: late")


def test_debug_lines_show_only_on_request(bench, widget):
    widget.evaluate("console.debug('chatter'), console.log('news')")
    console = bench.inspect("Console")
    expect(console.locator(".line")).to_contain_text(["news"])
    expect(console).not_to_contain_text("chatter")
    console.get_by_label("Debug").check()
    expect(console.locator(".line")).to_contain_text(["chatter", "news"])


def test_markup_in_a_tools_output_stays_data_in_its_widget(bench):
    item = "</script><h1>injected</h1><!--"
    bench.call("show_cart", {"item": item})
    expect(bench.view.locator("#first")).to_have_text(f"first: {item}")
    expect(bench.view.get_by_role("heading")).to_have_text(["Cart"])


def test_a_view_that_is_missing_is_named_and_the_result_still_shows(bench):
    bench.call("show_missing")
    expect(bench.response.get_by_role("alert")).to_contain_text("ui://shop/missing did not load")
    bench.tab("Result", bench.response)
    expect(bench.response).to_contain_text("the tool itself works")


def test_an_edited_view_appears_after_a_restart_with_the_same_result(bench, widget, folder):
    (folder / "widget.html").write_text(
        "<script>document.write('New', openai.toolOutput.item)</script>"
    )
    bench.press("Restart")
    expect(bench.view.locator("body")).to_have_text("Newtea")


def test_a_view_outlasts_a_visit_to_another_tool_and_is_told_before_it_goes(bench, app):
    app.evaluate("""addEventListener('message', ({data}) => {
        if (data.method === 'ui/resource-teardown') localStorage.told = 'yes' })
        localStorage.told = 'no'; window.isTheFirstLoad = true""")
    bench.call("double", {"n": "1"})
    bench.choose("show_both")
    assert bench.frame.evaluate("window.isTheFirstLoad")
    expect(bench.message("ui/initialize")).to_be_visible()

    bench.press("Replay")
    until(lambda: bench.page.wait_for_timeout(20) or app.is_detached())
    expect(bench.view.get_by_role("heading")).to_have_text("Plain app")
    assert bench.frame.evaluate("localStorage.told") == "yes"


def test_a_hidden_view_leaves_the_shown_ones_mode_alone(bench, widget):
    bench.call("show_both")
    expect(bench.view.get_by_role("heading")).to_have_text("Plain app")
    assert widget.evaluate("openai.requestDisplayMode({mode: 'fullscreen'})") == {"mode": "inline"}
    bench.press("PiP", bench.response)
    widget.evaluate("void setTimeout(openai.requestClose)")
    expect(bench.page.get_by_text("The view has closed itself")).to_be_attached()
    expect(bench.response.locator(".stage.pip")).to_be_visible()


def test_only_the_modes_that_a_view_declares_are_offered(bench, app):
    modes = bench.page.get_by_role("group", name="Display mode").get_by_role("button")
    expect(modes).to_have_text(["Inline", "PiP"])
    assert app.evaluate("context.availableDisplayModes") == ["inline", "pip"]


def test_a_widget_sends_its_locale_and_has_the_whole_result(bench, widget):
    bench.page.get_by_label("Locale").fill("fr-FR")
    said = widget.evaluate("openai.callTool('echo_request')")["content"][0]["text"]
    assert "'openai/locale': 'fr-FR'" in said
    result = widget.evaluate("openai.toolResponseMetadata.mcp_tool_result")
    assert result["structuredContent"]["item"] == "tea"


def test_a_widget_that_fills_its_frame_gets_room_and_no_white_backdrop(bench, folder):
    (folder / "widget.html").write_text(
        "<style>html, body {height: 100%; margin: 0}</style><h1>Map</h1>"
    )
    bench.press("Dark")
    bench.call("show_cart")
    frame = bench.page.locator(SHOWN_FRAME)
    expect(frame).to_have_css("height", "600px")
    assert max(Image.open(BytesIO(frame.screenshot())).convert("RGB").getpixel((300, 100))) < 80

    widths = []
    for device in ("Desktop", "Tablet", "Mobile"):
        bench.press(device)
        widths.append(frame.bounding_box()["width"])
    assert widths[0] > widths[1] > widths[2]


def test_a_view_may_eval_and_start_a_worker(bench, widget):
    assert (
        widget.evaluate("""new Promise((resolve) => setTimeout(() => {
            const code = new Blob([`postMessage(${eval("6 * 7")})`]);
            new Worker(URL.createObjectURL(code)).onmessage = ({data}) => resolve(data) }))""")
        == 42
    )


def test_without_localhosts_subdomains_a_view_runs_with_no_origin(bench):
    subdomains = re.compile(r"//[^/]+\.localhost")
    bench.page.route(subdomains, lambda route: route.abort("namenotresolved"))
    try:
        bench.page.reload()
        bench.call("show_both")
        until(lambda: bench.frame.evaluate("window.result"))
        assert bench.frame.evaluate("origin") == "null"
        tried = "() => { try { parent.localStorage } catch (error) { return error.name } }"
        assert bench.frame.evaluate(tried) == "SecurityError"
        headers = bench.page.request.get(bench.frame.url).headers
        assert "allow-same-origin" not in headers["content-security-policy"]
    finally:
        bench.page.unroute(subdomains)
