"""WebRTC could pass a lane's proxy by."""

import select
import shutil
import socket
from contextlib import closing

import pytest

from tests.harness.chromium import chromium_path
from tests.harness.site import as_json, html
from z1py.browser.programs import find_program

BROWSERS = {
    "chromium": chromium_path,
    "shell": lambda: shutil.which("chromium-headless-shell") or chromium_path(),
    "firefox": lambda: find_program("firefox", None).path,
}
# STUN, TURN and a peer's own address, over UDP and TCP.
CALLING = """<h1>Call</h1><p id=out>One moment</p><script type=module>
const [udp, tcp] = %s;
try {
  const urls = [`turn:127.0.0.1:${udp}`, `turn:127.0.0.1:${tcp}?transport=tcp`];
  const iceServers = [{ urls: `stun:127.0.0.1:${udp}` }, { urls, username: "a", credential: "b" }];
  const [caller, called] = [new RTCPeerConnection({ iceServers }), new RTCPeerConnection()];
  caller.createDataChannel("chat");
  await caller.setLocalDescription();
  await called.setRemoteDescription(caller.localDescription);
  await called.setLocalDescription();
  await caller.setRemoteDescription(called.localDescription);
  const direct = `udp 9 127.0.0.1 ${udp} typ host`;
  for (const place of [direct, `tcp 9 127.0.0.1 ${tcp} typ host tcptype passive`])
    await caller.addIceCandidate({ candidate: `candidate:1 1 ${place}`, sdpMLineIndex: 0 });
} catch {}
fetch("/api/todos").then((reply) => reply.json()).then((all) => out.textContent = all);
</script>"""


@pytest.mark.parametrize("name", BROWSERS)
def test_nothing_leaves_a_lane_by_webrtc(start_z1, site, name):
    with (
        closing(socket.socket(type=socket.SOCK_DGRAM)) as udp,
        socket.create_server(("127.0.0.1", 0)) as tcp,
    ):
        udp.bind(("127.0.0.1", 0))
        ports = [udp.getsockname()[1], tcp.getsockname()[1]]
        site.routes |= {"/": html(CALLING % ports), "/api/todos": as_json(["Water"])}

        swept = start_z1(env={"Z1_BROWSER": BROWSERS[name]()}).value("sweep", states=["error"])

        assert [each["endpoint"] for each in swept["results"]] == ["GET /api/todos"]
        assert select.select([udp, tcp], [], [], 0)[0] == []
