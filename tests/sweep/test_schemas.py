import json

import pytest

from z1py.contract.errors import Z1Error
from z1py.contract.origin import Origin
from z1py.core.rules.conditions import Request
from z1py.core.rules.matching import Address
from z1py.sweep.schemas.finding import Schemas
from z1py.sweep.schemas.oddities import (
    NullsSeen,
    lengthened,
    optional_paths,
    without,
    written_paths,
)

OPENAPI = """
openapi: 3.0.0
paths:
  /beds/{id}:
    get:
      responses:
        200: {content: {application/json: {schema: {$ref: "#/components/schemas/Bed"}}}}
components:
  schemas:
    Bed:
      allOf:
        - required: [title]
          properties:
            id: {type: integer, nullable: true}
            title: {type: string, maxLength: 30}
            label: {type: string, enum: [Sunny]}
            made: {type: string, readOnly: true}
            next: {anyOf: [{$ref: "#/components/schemas/Bed"}, {type: "null"}]}
"""
SDL = """type Query { bed: Bed, loose: Loose }
type Bed { title: String!, note: String } type Loose { note: String }"""
BED = {"id": 1, "title": "North", "label": "Sunny", "made": "May", "next": {"title": "South"}}


def request(path, query=None):
    address = Address.of("POST" if query else "GET", Origin.of("http://localhost:9"), path)
    return Request(address, {}, query and json.dumps({"query": query}).encode())


async def shape_in(folder, name, text, asked, encoding="utf-8"):
    (folder / name).write_text(text, encoding=encoding)
    schemas = Schemas(folder, None, may_ask=False)
    await schemas.read_the_projects()
    return await schemas.shape_of(asked, 200)


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
async def test_only_what_the_schema_allows_is_null_absent_or_long(tmp_path, encoding):
    shape = await shape_in(tmp_path, "openapi.yaml", OPENAPI, request("/api/beds/1"), encoding)

    sparse = without(BED, shape, optional_paths(BED, shape, NullsSeen()))
    long = lengthened(BED, shape, written_paths(BED, shape, lambda _: True))

    assert sparse == {"id": 1, "title": "North", "made": "May", "next": None}
    assert 25 < len(long["title"]) <= 30
    assert (long["label"], long["made"]) == ("Sunny", "May")


async def test_a_graphql_field_is_optional_only_in_a_type_that_requires_others(tmp_path):
    asked = request("/graphql", "{ bed { title remark: note } loose { note } }")
    reply = {"data": {"bed": {"title": "North", "remark": "Dry"}, "loose": {"note": "Wet"}}}

    shape = await shape_in(tmp_path, "schema.graphql", SDL, asked)

    assert optional_paths(reply, shape, NullsSeen()) == ["data.bed.remark"]


def test_with_no_schema_a_field_is_null_only_if_a_real_reply_has_had_it_so():
    seen = NullsSeen()
    seen.learn([{"id": 2, "title": "East", "made": None}])

    assert optional_paths(BED, None, NullsSeen()) == []
    assert optional_paths(BED, None, seen) == ["made"]


@pytest.mark.parametrize(
    ("given", "cause"),
    [
        ("gone.json", "cannot read"),
        ("notes.txt", "gives no schema"),
        ("https://example.com/a", "not on this machine"),
    ],
)
async def test_a_schema_that_is_given_must_be_one(tmp_path, given, cause):
    (tmp_path / "notes.txt").write_text("Sow beans")

    with pytest.raises(Z1Error, match=cause):
        await Schemas(tmp_path, given, may_ask=False).read_the_projects()
