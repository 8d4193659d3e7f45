"""Loaders and error pages of TanStack Router, whose boundaries are written nowhere in the app."""

import pytest

from tests.harness.bundling import bundled
from tests.harness.site import as_json, html

MAIN = """import * as router from "@tanstack/react-router";
import { createRoot } from "react-dom/client";
const Sorry = () => <p>No luck</p>;
const Links = () => <nav><a href="/">Beds</a> <a href="/#">Seeds</a><router.Outlet /></nav>;
const top = router.createRootRoute({
  component: Links,
  %(top)s
});
async function loader() {
  const reply = await fetch("/api/beds");
  if (!reply.ok) throw new Error("Refused");
  return reply.json();
}
function Beds() {
  const beds = list.useLoaderData();
  return <p>{%(shown)s}</p>;
}
const list = router.createRoute({ getParentRoute: () => top, path: "/", loader, component: Beds });
const own = router.createRouter({ routeTree: top.addChildren([list]), %(all)s });
createRoot(root).render(<router.RouterProvider router={own} />);
"""
SHELL = "<div id=root></div><script src=/bundle.js></script>"
CAREFUL = 'beds.join() || "No beds yet"'
FOR_ALL = "defaultErrorComponent: Sorry, defaultPendingComponent: () => <p>One moment</p>"


@pytest.fixture
def problems(z1, site):
    site.routes |= {"/api/beds": as_json(["Old ferns"])}
    site.routes["/"] = html(SHELL)

    def problems(*states, top="", shown=CAREFUL, all=""):
        main = MAIN % {"top": top, "shown": shown, "all": all}
        site.routes["/bundle.js"] = bundled(z1.project, "libraries", main=main)
        swept = z1.value("sweep", url="/", states=list(states))
        return {each["fix_at"]: each["title"].partition(" when")[0] for each in swept["problems"]}

    return problems


def test_a_router_with_a_placeholder_and_an_error_page_for_each_route_is_right(problems):
    assert problems("loading", "empty", "error", all=FOR_ALL) == {}


def test_a_lost_layout_is_placed_where_the_root_is_given_its_error_page(problems):
    found = problems("error", top="errorComponent: Sorry", all=FOR_ALL.partition(", ")[2])

    assert found == {"main.jsx:7": "The whole layout is taken down"}


def test_the_routers_own_error_page_is_a_crash(problems):
    found = problems("error")

    assert found == {"main.jsx:20": "The default error page of TanStack Router replaces the app"}


def test_a_blank_wait_for_a_loader_is_placed_at_the_router(problems):
    assert problems("loading") == {"main.jsx:19": "The whole page is blank"}


def test_an_empty_list_that_crashes_into_a_boundary_is_placed_at_the_line_that_threw(problems):
    found = problems("empty", shown="beds.reduce((all, each) => all + each)", all=FOR_ALL)

    assert found == {"main.jsx:16": "The page crashes"}


WAITS_FOR_A_SERVER = """import * as router from "@tanstack/react-router";
import { createRoot } from "react-dom/client";
const { Link, Outlet } = router;
const links = <nav><Link to="/">Settings</Link> <Link to="/beds">Beds</Link></nav>;
const top = router.createRootRoute({ component: () => <>{links}<Outlet /></> });
const loader = () => localStorage.server && fetch("/api/beds");
const connect = () => fetch("/api/version").then(() => localStorage.server = "here", () => {});
const page = (path, more) => router.createRoute({ getParentRoute: () => top, path, ...more });
const pages = [
  page("/", { component: () => <button onClick={connect}>Connect</button> }),
  page("/beds", { loader, component: () => "Beds" }),
];
const own = router.createRouter({ routeTree: top.addChildren(pages) });
createRoot(root).render(<router.RouterProvider router={own} />);
"""


def test_a_page_that_reads_only_once_a_setting_is_stored_is_swept_after_that(z1, site):
    site.routes |= {f"/api/{each}": as_json(["Old"]) for each in ("beds", "version")}
    site.routes |= dict.fromkeys(("/", "/beds"), html(SHELL))
    site.routes["/bundle.js"] = bundled(z1.project, "libraries", main=WAITS_FOR_A_SERVER)

    swept = z1.value("sweep", url="/", scope="app", states=["error"])

    steps = {each["endpoint"]: each["steps"] for each in swept["results"]}
    assert steps["GET /api/beds"] == ['click "Connect"', 'click "Beds"']
