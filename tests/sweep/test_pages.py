"""Which links a sweep of the whole app follows, and which pages are one."""

import pytest

from z1py.contract.controls import Link
from z1py.contract.origin import Origin
from z1py.core.rules.matching import Pattern
from z1py.sweep.explore.file_routes import file_routes, pages_that_write
from z1py.sweep.explore.pages import PageQueue
from z1py.sweep.safety.guard import Guard


def crawl(*paths, routes=(), excluded=(), group=None, guard=None, name=""):
    queue = PageQueue(
        map(Pattern.parse, excluded), guard or Guard(), Origin("http", "localhost", 3000)
    )
    queue.add_routes(routes)
    queue.add_links([Link(path=path, name=name, group=group) for path in paths])
    pages = [page.pattern for page in iter(queue.next, None)]
    queue.finish()
    return pages, {gap.page: gap.reason for gap in queue.covered}


def test_routes_that_give_data_or_a_file_are_no_pages():
    routes = ["/api/theme", "/robots.txt", "/api/files/:id", "/beds"]

    assert crawl(routes=routes) == (["/beds"], {})


def test_a_table_of_a_thousand_routes_that_are_left_out_is_gone_through():
    names = ["".join(chr(97 + int(digit)) for digit in str(each)) for each in range(1100)]

    pages, left = crawl(routes=[f"/old/{each}" for each in names], excluded=["/old/*"])

    assert (pages, len(left)) == ([], 1100)


@pytest.mark.parametrize(("is_in_layout", "count"), [(False, 1), (True, 24)])
def test_a_long_list_of_links_is_one_page_unless_it_is_a_sidebars_menu(is_in_layout, count):
    queue = PageQueue([], Guard(), Origin("http", "localhost", 3000))
    paths = (f"/plants/fern{chr(97 + each)}" for each in range(24))

    queue.add_links([Link(path=e, name="", group="li>a", is_in_layout=is_in_layout) for e in paths])

    assert len(list(iter(queue.next, None))) == count


def test_a_page_is_offered_for_signing_in_in_only_one_language():
    queue = PageQueue([], Guard(), Origin("http", "localhost", 3000))
    paths = ("/de/login", "/fr/login", "/login", "/de/join", "/fr/join")

    queue.add_links([Link(path=path, name="") for path in paths])

    assert queue.unlike(["/login"], queue.offered) == ["/de/join"]


@pytest.mark.parametrize(
    ("paths", "pages"),
    [
        (["/orders/7", "/orders/8", "/orders/7/edit"], ["/orders/:id", "/orders/:id/edit"]),
        (["/#/orders/7", "/#/orders/8", "/#/"], ["/#/orders/:id", "/#/"]),
        (["/log?page=1", "/log?page=2", "/log?month=2027-01"], ["/log"]),
        (["/shop/ferns;size=2", "/shop/ferns", "/shop/ferns;size=3;page=2"], ["/shop/ferns"]),
        (["/", "/?view=orders", "/?tag=vue"], ["/", "/?view=orders"]),
        (["/settings/profile", "/settings/billing", "/settings/team"], None),
        (["/blog/one-post", "/blog/two-posts", "/blog/more-posts"], ["/blog/:id"]),
        (["/archive", "/follow-ups"], None),
        (["/terms.pdf", "/api/export"], []),
    ],
)
def test_pages_that_differ_only_in_a_record_are_one(paths, pages):
    assert crawl(*paths, group="li>a") == (paths if pages is None else pages, {})


@pytest.mark.parametrize(
    ("path", "routes", "is_opened"),
    [
        ("/editPost/7", ["/editPost/:id"], True),
        ("/editPost/7", [], False),
        ("/add/7", ["/:user/:id"], False),
        ("/editPost/7?now=1", ["/editPost/:id"], False),
        ("/publishPost/7", ["/publishPost/:id"], False),
        ("/deletePost/7", ["/deletePost/:id"], False),
    ],
)
def test_a_routes_form_for_a_record_is_opened_and_no_route_that_acts(path, routes, is_opened):
    pages, _ = crawl(path, routes=routes, group="li>a", name="Edit Post")

    assert pages == routes * is_opened


@pytest.mark.parametrize(
    "path",
    [
        "/logout",
        "/auth/sign_out",
        "/#/abmelden",
        "/index.php?action=logout",
        "/items/7/delete",
        "/deleteItem?id=7",
        "/x?delete=7",
        "/orders/7/cancel",
    ],
)
def test_a_link_that_may_sign_out_or_change_data_is_listed_and_not_followed(path):
    pages, gaps = crawl(path)

    assert (pages, len(gaps)) == ([], 1)


def test_the_routers_table_gives_pages_with_no_link_and_names_those_that_need_an_id():
    routes = ["/tag/:tag", "/tag/new", "/admin", "/users/:id(\\d+)", "/:rest(.*)*", "/help/:topic?"]

    assert crawl("/tag/vue", "/tag/react", routes=routes, excluded=["/admin"]) == (
        ["/tag/:id", "/tag/new", "/help"],
        {"/admin": "excluded", "/users/:id": "no link gives its id"},
    )


@pytest.mark.parametrize(
    "files",
    [
        [
            "next.config.ts",
            "app/page.tsx",
            "app/(shop)/orders/[id]/page.tsx",
            "app/api/x/route.ts",
            "app/@modal/page.tsx",
        ],
        [
            "next.config.js",
            "pages/index.jsx",
            "pages/_app.jsx",
            "pages/orders/[id].jsx",
            "pages/api/x.js",
        ],
        ["svelte.config.js", "src/routes/+page.svelte", "src/routes/orders/@[user]/+page.svelte"],
    ],
)
def test_a_folder_of_routes_is_read(tmp_path, files):
    for name in files:
        (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
        (tmp_path / name).touch()

    assert file_routes(tmp_path) == ["/", "/orders/:id"]


@pytest.mark.parametrize(
    ("file", "source", "writes"),
    [
        (
            "src/routes/beds/[...rest]/+page.ts",
            "export async function load({ fetch }) {\n"
            '  await fetch(`${base}/api/seen`, {\n    method: "POST",\n  });\n}\n',
            True,
        ),
        (
            "src/routes/beds/[id]/+page.server.js",
            "export const load = () => db.select().from(beds);\n"
            "export const actions = { default: () => db.delete(beds) };\n",
            False,
        ),
        (
            "app/beds/[id]/page.tsx",
            "export default async function Bed() {\n  await prisma.bed.update({ views });\n}\n",
            True,
        ),
        (
            "app/beds/[id]/page.tsx",
            "export default async function Bed() {\n  async function drop() {\n"
            '    "use server";\n    await sql`DELETE FROM beds`;\n  }\n  return <p />;\n}\n',
            False,
        ),
    ],
)
def test_a_page_whose_own_code_writes_as_it_renders_is_not_loaded(tmp_path, file, source, writes):
    page = tmp_path / file
    page.parent.mkdir(parents=True)
    page.write_text(source)
    for each in (tmp_path / "next.config.js", tmp_path / "svelte.config.js"):
        each.touch()
    page.with_name("+page.svelte").touch()

    pages, gaps = crawl("/beds", "/beds/7", guard=Guard(writing_pages=pages_that_write(tmp_path)))

    assert (pages, gaps) == (
        (["/beds"], {"/beds/:id": "it may change data"}) if writes else (["/beds", "/beds/:id"], {})
    )
