"""What SvelteKit's load functions send when a link is followed: a table for each level."""

import json
from typing import Any

from z1py.contract.findings import FixedReply
from z1py.core.rules.conditions import Request
from z1py.sweep.flat_json import DEVALUE
from z1py.sweep.protocols.router_data import RouterData


class SvelteKitData(RouterData):
    rank = 16
    follows_a_schema = True

    def speaks(self, request: Request, reply: Any) -> bool:
        return request.address.segments[-1:] == ("__data.json",)

    def value_of(self, text: str) -> Any:
        loaded = _loaded_in(json.loads(text))
        return {name: DEVALUE.value_of(node["data"]) for name, node in loaded.items()} or None

    def reply_with(self, value: Any, real: str) -> FixedReply:
        whole = json.loads(real)
        for name, node in _loaded_in(whole).items():
            node["data"] = DEVALUE.table_of(value[name])
        reply = FixedReply.of_json(200, whole)
        reply.body += "\n"
        return reply


def _loaded_in(whole: Any) -> dict[str, Any]:
    nodes = whole.get("nodes") if isinstance(whole, dict) else None
    numbered = enumerate(nodes if isinstance(nodes, list) else ())
    return {str(at): node for at, node in numbered if isinstance(node, dict) and "data" in node}


PROTOCOL = SvelteKitData()
