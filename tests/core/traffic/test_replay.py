import base64
import json

import pytest

from z1py.contract.errors import Z1Error
from z1py.contract.origin import Origin
from z1py.core.rules.conditions import Request
from z1py.core.rules.matching import Address
from z1py.core.traffic.replay import Position, read_replay


def entry(url, text, status=200, body=None, **more):
    request = {"method": "POST" if body else "GET", "url": f"http://localhost:8080{url}"}
    request |= {"postData": {"text": json.dumps(body)}} if body else {}
    return {
        "request": request,
        "response": {"status": status, "content": {"text": text, "size": 9} | more},
    }


def replay_of(tmp_path, *entries):
    (tmp_path / "a.har").write_text(json.dumps({"log": {"entries": entries}}), "utf-8-sig")
    return read_replay(tmp_path / "a.har")


def answer(replay, target, body=None, position=None):
    address = Address.of("POST" if body else "GET", Origin.of("http://127.0.0.1:9"), target)
    kept = replay.reply_to(
        Request(address, {}, body and json.dumps(body).encode()), position or Position()
    )
    return kept and kept.body.decode()


def test_a_call_gets_its_own_reply_and_no_other(tmp_path):
    users, teams = ({"query": f"query {name} {{ id }}"} for name in ("Users", "Teams"))
    replay = replay_of(
        tmp_path,
        entry("/a?page=1&_=1700000000000&token=[redacted]", "first"),
        entry("/a?page=2", base64.b64encode(b"second").decode(), encoding="base64"),
        entry("/a?page=2", "expired", 401),
        entry("/big", "[1,2… [cut; 99,000 bytes were sent]"),
        entry("/graphql", "users", body=users),
    )

    assert answer(replay, "/a?token=new&_=1800000000000&page=1") == "first"
    assert answer(replay, "/a?page=2") == "second"
    assert answer(replay, "/graphql", users) == "users"
    assert [
        answer(replay, "/a?page=3"),
        answer(replay, "/big"),
        answer(replay, "/graphql", teams),
    ] == [None] * 3


def test_a_body_that_was_cut_with_no_mark_is_not_replayed(tmp_path):
    whole = json.dumps(["é" * 9] * 99, ensure_ascii=False)
    size, start = len(whole.encode()), base64.b64encode(whole[:99].encode()).decode().rstrip("=")
    replay = replay_of(
        tmp_path,
        entry("/whole", f"<p>{whole}", size=size + 6),
        entry("/edited", "[]", size=size),
        entry("/cut", whole[:99], size=size),
        entry("/bytes", start, size=size, encoding="base64"),
    )

    answers = [answer(replay, each) for each in ("/whole", "/edited", "/cut", "/bytes")]

    assert answers == [f"<p>{whole}", "[]", None, None]


def test_a_token_in_a_path_counts_only_where_the_file_has_it(tmp_path):
    one, other = "a1" * 16, "b2" * 16
    replay = replay_of(tmp_path, entry("/magic/[redacted]", "any"), entry(f"/s/{one}", "one"))

    answers = [answer(replay, each) for each in (f"/magic/{one}", f"/s/{one}", f"/s/{other}")]

    assert answers == ["any", "one", None]


def test_nulls_and_quoted_numbers_are_read(tmp_path):
    loose = entry("/a", "fine \ud83d", "200", size="4", mimeType=None, encoding=None)
    loose["request"]["postData"] = {"text": None}
    loose["response"]["headers"] = [{"name": "Age", "value": 7}, {"name": "Via", "value": None}]
    unanswered = [entry("/b", None, None, size=None), entry("/c", "") | {"response": None}, None]

    assert answer(replay_of(tmp_path, loose, *unanswered), "/a") == "fine ?"


@pytest.mark.parametrize(
    ("damaged", "cause"),
    [
        (entry("/a", "", "OK"), "log.entries[1].response.status is not a whole number"),
        (entry("/a", {}), "log.entries[1].response.content.text is not a text"),
        (entry("/a", "é", encoding="base64"), "log.entries[1].response.content.text is not base64"),
        ({"request": {"method": "GET", "url": None}}, "it lacks log.entries[1].request.url"),
        (7, "log.entries[1] is not an object"),
    ],
)
def test_a_damaged_file_is_refused_with_the_place(tmp_path, damaged, cause):
    with pytest.raises(Z1Error) as raised:
        replay_of(tmp_path, entry("/a", "fine"), damaged)

    assert raised.value.cause.endswith(f"a.har is no HAR file: {cause}")


def test_a_file_without_bodies_is_refused_with_the_remedy(tmp_path):
    with pytest.raises(Z1Error, match="--bodies"):
        replay_of(tmp_path, entry("/a", ""))


def test_replies_come_in_their_recorded_order(tmp_path):
    texts = ("none", "added", "pending", "done")
    entries = [entry("/beds", each, body={"a": 1} if each == "added" else None) for each in texts]
    replay, position = replay_of(tmp_path, *entries), Position()
    calls = [None, None, {"a": 2}, None, None, None]

    got = [answer(replay, "/beds", each, position) for each in calls]

    assert got == ["none", "none", "added", "pending", "done", "done"]


def test_a_random_id_or_another_day_does_not_miss_the_recording_but_another_record_does(tmp_path):
    replay = replay_of(
        tmp_path,
        entry("/feed?trace=3f2b8c9d-1e3a", "feed"),
        entry("/days/2026-03-01?from=2026-02-01T00:00:00Z", "day"),
        entry("/beds", "bed4north bed5south"),
        entry("/bed?id=bed4north", "north"),
    )

    assert answer(replay, "/feed?trace=77aa01bc-9f00") == "feed"
    assert answer(replay, "/days/2027-01-02?from=2026-12-02T00:00:00Z") == "day"
    assert answer(replay, "/bed?id=bed5south") is None
