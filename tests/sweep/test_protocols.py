import json

import pytest

from z1py.contract.findings import FixedReply
from z1py.contract.origin import Origin
from z1py.core.rules.conditions import Request
from z1py.core.rules.matching import Address
from z1py.sweep.protocols import Read, protocol_of
from z1py.sweep.protocols.rest import fields_of

QUESTION = {"model": "gardener", "messages": []}


def success(port, path, *reads, **more):
    address = Address.of("POST", Origin("http", "localhost", port), path)
    request = Request(address, {}, json.dumps(QUESTION | more).encode())
    return protocol_of(request).success(request, [Read(each, {}) for each in reads])


@pytest.mark.parametrize(
    ("port", "reads", "is_a_stream"),
    [(11434, [], True), (3000, [("api", "tags")], True), (3000, [("api", "users")], False)],
)
def test_a_chat_is_ollamas_only_on_its_port_or_beside_its_list_of_models(port, reads, is_a_stream):
    assert isinstance(success(port, "/api/chat", *reads), FixedReply) == is_a_stream


def test_a_model_that_is_asked_for_no_stream_answers_at_once():
    whole = {"role": "assistant", "content": "Zinnias grow well in the sun."}

    assert success(11434, "/api/chat", stream=False)["message"] == whole
    assert success(3000, "/v1/chat/completions")["choices"][0]["message"] == whole


@pytest.mark.parametrize(
    ("message", "start"),
    [
        ({"content": "Hello"}, '0:"Zinnias "\n'),
        ({"content": "Hello", "parts": []}, '0:"Zinnias "\n'),
        ({"parts": []}, 'data: {"type":"start"'),
    ],
)
def test_the_ai_sdk_gets_the_stream_of_its_version(message, start):
    reply = success(3000, "/api/chat", id="c1", messages=[{"role": "user"} | message])

    assert reply.body.startswith(start)


def test_an_upload_with_only_a_file_has_no_fields():
    body = b'--b\r\nContent-Disposition: form-data; name="file"; filename="a.png"\r\n\r\nx\r\n--b--'
    headers = {"content-type": "multipart/form-data; boundary=b"}
    address = Address.of("POST", Origin("http", "localhost", 3000), "/api/photos")

    assert fields_of(Request(address, headers, body)) == {}
