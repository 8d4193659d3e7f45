import json
from urllib.error import HTTPError
from urllib.request import urlopen

from tests.harness.site import Reply


def test_only_the_projects_own_files_are_left_to_the_dev_server(start_z1, site, tmp_path):
    recorded = {"/trpc/post.list": 0, "/v1/users.json": 0, "/locales/en.json": 0, "/big.json": 999}
    entries = [
        {
            "request": {"method": "GET", "url": site.url + path},
            "response": {"status": 200, "content": {"text": "recorded", "size": size}},
        }
        for path, size in recorded.items()
    ]
    (tmp_path / "api.har").write_text(json.dumps({"log": {"entries": entries}}))
    (tmp_path / "public/locales").mkdir(parents=True)
    (tmp_path / "public/locales/en.json").touch()
    own = ["/locales/en.json", "/shop/locales/en.json", "/orders/__data.json"]
    site.routes |= dict.fromkeys(own, Reply("live"))
    z1 = start_z1("--replay", tmp_path / "api.har")

    def get(path):
        try:
            return urlopen(z1.url + path).read().decode()
        except HTTPError as error:
            return json.load(error)["error"].rpartition(": ")[2]

    assert [get("/trpc/post.list"), get("/v1/users.json")] == ["recorded"] * 2
    assert get("/v1/teams.json") == "it is not in api.har, and was not sent"
    assert get("/big.json") == "it is without its whole reply in api.har, and was not sent"
    assert [*map(get, own)] == ["live"] * 3
    assert [seen.path for seen in site.seen if seen.path != "/"] == own
