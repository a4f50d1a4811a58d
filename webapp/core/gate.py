"""What is refused before Django sees it: oversized uploads, and sockets opened by other sites."""

from collections.abc import Awaitable, Callable
from typing import Any

from django.conf import settings
from django.http.request import split_domain_port, validate_host

from webapp.core.limits import UPLOAD_BYTES

App = Callable[[Any, Any, Any], Awaitable[None]]


async def refuse_socket(scope: Any, receive: Any, send: Any) -> None:
    await receive()
    await send({"type": "websocket.close"})


def same_origin(app: App) -> App:
    """Channels' own validator lets every origin in once any host is allowed, as on a classroom's network."""

    async def guarded(scope: Any, receive: Any, send: Any) -> None:
        headers = {name: value.decode("latin1") for name, value in scope["headers"]}
        host, origin = headers.get(b"host", ""), headers.get(b"origin", "")
        own = {f"http://{host}", f"https://{host}", settings.PUBLIC_URL} - {""}
        allowed = origin in own and validate_host(split_domain_port(host)[0], settings.ALLOWED_HOSTS)
        await (app if allowed else refuse_socket)(scope, receive, send)

    return guarded


def limit_body(app: App) -> App:
    """Django writes a whole request to disk before any of its own limits apply."""

    async def guarded(scope: Any, receive: Any, send: Any) -> None:
        headers = dict(scope["headers"])
        if b"transfer-encoding" in headers:
            status, reason = 411, "An upload must state its length."
        elif int(headers.get(b"content-length", 0)) > UPLOAD_BYTES:
            status, reason = 413, f"An upload may have at most {UPLOAD_BYTES // 2**20} MB."
        else:
            return await app(scope, receive, send)
        kind = [(b"content-type", b"text/plain")]
        await send({"type": "http.response.start", "status": status, "headers": kind})
        await send({"type": "http.response.body", "body": reason.encode()})

    return guarded
