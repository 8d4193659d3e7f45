"""The SDK's authorization server, which approves everyone. Tests steer it through /control."""

import os
import secrets
import time

from mcp.server.auth.provider import (
    AccessToken,
    AuthorizationCode,
    RefreshToken,
    construct_redirect_uri,
)
from mcp.server.auth.settings import AuthSettings, ClientRegistrationOptions, RevocationOptions
from mcp.server.mcpserver import MCPServer
from mcp.shared.auth import OAuthToken
from starlette.responses import JSONResponse


class Authority:
    def __init__(self):
        self.clients, self.codes, self.access, self.refresh = {}, {}, {}, {}
        self.events = []
        self.denies = self.refuses_revoking = False

    async def get_client(self, client_id):
        return self.clients.get(client_id)

    async def register_client(self, client_info):
        self.events.append("register")
        self.clients[client_info.client_id] = client_info

    async def authorize(self, client, params):
        self.events.append("authorize")
        back = str(params.redirect_uri)
        if self.denies:
            return construct_redirect_uri(back, error="access_denied", state=params.state)
        code = secrets.token_hex()
        self.codes[code] = AuthorizationCode(
            **params.model_dump(exclude={"state", "scopes"}),
            code=code,
            scopes=[],
            expires_at=time.time() + 600,
            client_id=client.client_id,
        )
        return construct_redirect_uri(back, code=code, state=params.state)

    async def load_authorization_code(self, client, code):
        return self.codes.pop(code, None)

    async def exchange_authorization_code(self, client, code):
        return self._issue(client, "exchange")

    async def load_refresh_token(self, client, token):
        return self.refresh.get(token)

    async def exchange_refresh_token(self, client, token, scopes):
        del self.refresh[token.token]
        return self._issue(client, "refresh")

    async def load_access_token(self, token):
        return self.access.get(token)

    async def revoke_token(self, token):
        if self.refuses_revoking:
            raise RuntimeError("its database is down")
        self.events.append("revoke")
        (self.access if isinstance(token, AccessToken) else self.refresh).pop(token.token)

    def _issue(self, client, event):
        self.events.append(event)
        access, refresh = secrets.token_hex(), secrets.token_hex()
        self.access[access] = AccessToken(token=access, client_id=client.client_id, scopes=[])
        self.refresh[refresh] = RefreshToken(token=refresh, client_id=client.client_id, scopes=[])
        return OAuthToken(access_token=access, refresh_token=refresh, expires_in=3600)


def protected(name, port):
    authority = Authority()
    settings = AuthSettings(
        issuer_url=f"http://127.0.0.1:{port}",
        resource_server_url=os.environ.get("RESOURCE", f"http://127.0.0.1:{port}/mcp"),
        validate_token_resource=False,
        client_registration_options=ClientRegistrationOptions(enabled=True),
        revocation_options=RevocationOptions(enabled=True),
    )
    server = MCPServer(name, auth_server_provider=authority, auth=settings, log_level="CRITICAL")

    @server.custom_route("/control", methods=["GET"])
    async def control(request):
        authority.denies = "deny" in request.query_params
        authority.refuses_revoking = "no_revoking" in request.query_params
        for table in request.query_params.getlist("forget"):
            getattr(authority, table).clear()
        tokens = [*authority.access, *authority.refresh]
        return JSONResponse({"events": authority.events, "tokens": tokens})

    return server
