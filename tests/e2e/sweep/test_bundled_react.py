"""An app whose pages and libraries are all in one bundle, as Create React App serves it."""

import pytest

from tests.harness.bundling import bundled
from tests.harness.site import as_json, html

OF_THE_TOAST = 'The page shows "[object Object]" when "trash alt icon"'
API = """import { createApi, fetchBaseQuery } from "@reduxjs/toolkit/query/react";
const plain = fetchBaseQuery({ baseUrl: "/api/" });
async function baseQuery(...given) {
  const result = await plain(...given);
  return result;
}
export const api = createApi({
  baseQuery,
  endpoints: (build) => ({
    beds: build.query({ query: () => "beds" }),
    seeds: build.query({ query: () => "seeds" }),
    drop: build.mutation({ query: () => ({ url: "beds/1", method: "DELETE" }) }),
  }),
});
export const { useBedsQuery, useSeedsQuery, useDropMutation } = api;
"""
LISTS = """import { useBedsQuery, useDropMutation, useSeedsQuery } from "./api";
import { toast } from "./toasts";
export function Beds() {
  const { data, error } = useBedsQuery();
  return <p>{error ? (error.error ?? "No luck") : (data?.join() ?? "One moment")}</p>;
}
export function Seeds() {
  const { data, error } = useSeedsQuery();
  return <p>{error ? (error.error ?? "") : (data?.join() ?? "One moment")}</p>;
}
const FaRegTrashAlt = () => <svg width="9" height="9" />;
export function Drop() {
  const [drop] = useDropMutation();
  async function onClick() {
    const { error } = await drop();
    if (error) toast(`No luck: ${error}`);
  }
  return <button onClick={onClick}><FaRegTrashAlt /></button>;
}
"""
TOASTS = """import { useState } from "react";
export let toast;
export function Toasts() {
  const [text, setText] = useState();
  toast = setText;
  return text && <div role="alert" style={{ position: "fixed", top: 0, right: 0 }}>{text}</div>;
}
"""
MAIN = """import { configureStore } from "@reduxjs/toolkit";
import { createRoot } from "react-dom/client";
import { Provider } from "react-redux";
import { api } from "./api";
import { Beds, Drop, Seeds } from "./lists";
import { Toasts } from "./toasts";
const middleware = (usual) => usual().concat(api.middleware);
const store = configureStore({ reducer: { api: api.reducer }, middleware });
createRoot(root).render(<Provider store={store}><Beds /><Seeds /><Drop /><Toasts /></Provider>);
"""


@pytest.fixture
def bundle(z1, site):
    site.routes |= {f"/api/{each}": as_json([f"Old {each}"]) for each in ("beds", "seeds")}
    site.routes["/"] = html("<h1>Garden</h1><div id=root></div><script src=/bundle.js></script>")

    def bundle(**files):
        usual = {"api": API, "lists": LISTS, "toasts": TOASTS, "main": MAIN}
        site.routes["/bundle.js"] = bundled(z1.project, "vite-react18", **usual | files)

    return bundle


@pytest.fixture
def problems(z1, bundle):
    def problems(state, **files):
        bundle(**files)
        swept = z1.value("sweep", url="/", scope="page", states=[state])
        return {each["fix_at"]: each["title"] for each in swept["problems"]}

    return problems


def test_a_query_is_placed_at_its_hook_and_a_toast_at_the_code_that_words_it(problems):
    assert problems("error") == {
        "lists.jsx:8": "Nothing tells the user when the request for seeds fails",
        "lists.jsx:15": f"{OF_THE_TOAST} fails",
    }


def test_a_parser_error_that_the_shared_client_passes_on_is_one_problem_there(problems):
    assert problems("malformed") == {
        "api.jsx:2": "The page shows a raw parser error when a request gets a broken reply",
        "lists.jsx:15": f"{OF_THE_TOAST} gets a broken reply",
    }


SENDER = """export async function dropBed() {
  const reply = await fetch("/api/beds/1", { method: "DELETE" });
  if (!reply.ok) throw new Error("Refused");
}
"""
HANDLER = """import { QueryClient, useMutation } from "@tanstack/react-query";
import { createRoot } from "react-dom/client";
import { dropBed } from "./api";
const client = new QueryClient();
function Drop() {
  const { mutateAsync } = useMutation({ mutationFn: dropBed }, client);
  async function onClick() {
    await mutateAsync();
  }
  return <button onClick={onClick}>Drop</button>;
}
createRoot(root).render(<Drop />);
"""


def test_what_a_sender_throws_is_placed_at_the_handler_that_awaits_it(problems):
    assert list(problems("error", api=SENDER, main=HANDLER)) == ["main.jsx:8"]


ROUTED = """import { useState } from "react";
import { createRoot } from "react-dom/client";
%s
function Page() {
  const { data } = useBeds();
  return <p>{data ? data.map((each) => each.name).join() || "No beds" : "One moment"}</p>;
}
function Router() {
  const [path, setPath] = useState("/");
  window.onpopstate = () => setPath(location.pathname);
  return path === "/" ? <Page /> : <b>Nowhere</b>;
}
createRoot(root).render(<Provider {...given}><Router /></Provider>);
"""
CACHES = {
    "TanStack Query": """import { QueryClient, QueryClientProvider as Provider, useQuery }
  from "@tanstack/react-query";
const given = { client: new QueryClient() };
const queryFn = () => fetch("/api/beds").then((reply) => reply.json());
const useBeds = () => useQuery({ queryKey: ["beds"], queryFn });""",
    "RTK Query": """import { configureStore } from "@reduxjs/toolkit";
import { Provider } from "react-redux";
import { api, useBedsQuery as useBeds } from "./api";
const middleware = (usual) => usual().concat(api.middleware);
const given = { store: configureStore({ reducer: { api: api.reducer }, middleware }) };""",
}


@pytest.mark.parametrize("library", CACHES)
def test_a_reply_that_a_library_has_cached_costs_the_next_state_no_load(z1, site, bundle, library):
    site.routes["/api/beds"] = as_json([{"id": 1, "name": "The north bed"}])
    bundle(main=ROUTED % CACHES[library])

    two = z1.value("sweep", url="/", states=["loading", "empty"])
    three = z1.value("sweep", url="/", states=["loading", "empty", "long"])

    assert [each["verdict"] for each in three["results"]] == ["ok"] * 3
    assert three["loads"] == two["loads"]


ASKING = """import { createRoot } from "react-dom/client";
function ask() {
  const root = createRoot(document.body.appendChild(document.createElement("div")));
  const toast = () => root.render(<p>Gone</p>);
  const drop = () => fetch("/api/beds/1", { method: "DELETE" }).then(toast, (error) => {
    root.unmount();
    throw error;
  });
  root.render(<dialog open><button onClick={drop}>Yes</button></dialog>);
  Object.assign(document.querySelector("main"), { className: "visited", style: "color: gray" });
}
const page = <main className="new"><button onClick={ask}>Drop the bed</button></main>;
createRoot(document.getElementById("root")).render(page);
"""


def test_a_dialog_that_has_a_root_of_its_own_may_go(z1, site):
    site.routes["/bundle.js"] = bundled(z1.project, "vite-react19", main=ASKING)
    site.routes["/"] = html("<div id=root></div><script src=/bundle.js></script>")

    [result] = z1.value("sweep", url="/", scope="page", states=["offline"])["results"]

    assert result["verdict"] == "crashed"


LEAVING_AT_ONCE = """import { useState } from "react";
import { flushSync } from "react-dom";
import { createRoot } from "react-dom/client";
function Sowing({ close }) {
  async function sow() {
    await new Promise((resolve) => setTimeout(resolve, 10));
    flushSync(close);
    fetch("/api/seeds", { method: "POST" });
  }
  return <button onClick={sow}>Sow</button>;
}
function Garden() {
  const [isOpen, setIsOpen] = useState(true);
  return isOpen ? <Sowing close={() => setIsOpen(false)} /> : <h1>The garden</h1>;
}
createRoot(document.getElementById("root")).render(<Garden />);
"""


def test_a_form_that_has_gone_before_its_line_is_known_is_still_named(z1, site):
    site.routes["/bundle.js"] = bundled(z1.project, "vite-react19", main=LEAVING_AT_ONCE)
    site.routes["/"] = html("<div id=root></div><script src=/bundle.js></script>")

    [result] = z1.value("sweep", url="/", scope="page", states=["offline"])["results"]

    assert result["component"] == "Sowing"
