"""A web server on 127.0.0.1, on a thread of its own, that answers only whoever has its address."""

import secrets
import socket
import threading
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Self

import uvicorn
from starlette.datastructures import MutableHeaders
from starlette.requests import Request
from starlette.responses import JSONResponse
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from fastsum.errors import InputError

HOST = "127.0.0.1"
PATIENCE_SECONDS = 2  # for answers that are under way when the server stops
_HEADERS = {
    "Cache-Control": "no-store",
    "Content-Security-Policy": "frame-ancestors 'none'",  # the page itself holds the rest of its policy
    "Cross-Origin-Resource-Policy": "same-origin",
    "Referrer-Policy": "no-referrer",  # the address holds the token
    "X-Content-Type-Options": "nosniff",
}


class Server:
    """Takes its port at once, so that a busy one is refused before any post is read."""

    def __init__(self, port: int = 0) -> None:
        try:
            self._socket = socket.create_server((HOST, port))
        except OSError as error:
            raise InputError(f"cannot listen on port {port} ({error.strerror}); give --port 0 for a free one") from None
        self._host = f"{HOST}:{self._socket.getsockname()[1]}".removesuffix(":80")  # as a browser writes it
        self._token = secrets.token_urlsafe(24)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self._socket.close()

    @property
    def address(self) -> str:
        return f"http://{self._host}/?token={self._token}"

    @contextmanager
    def running(self, app: ASGIApp) -> Iterator[None]:
        config = uvicorn.Config(
            self._guarded(app),
            log_config=None,
            log_level="critical",
            lifespan="off",
            ws="none",
            proxy_headers=False,
            server_header=False,
            timeout_graceful_shutdown=PATIENCE_SECONDS,
        )
        server = uvicorn.Server(config)
        thread = threading.Thread(target=server.run, args=([self._socket],), name="fastsum server", daemon=True)
        thread.start()
        try:
            yield
        finally:
            server.should_exit = True
            thread.join(2 * PATIENCE_SECONDS)

    def _guarded(self, app: ASGIApp) -> ASGIApp:
        async def guarded(scope: Scope, receive: Receive, send: Send) -> None:
            async def send_with_headers(message: Message) -> None:
                if message["type"] == "http.response.start":
                    MutableHeaders(scope=message).update(_HEADERS)
                await send(message)

            refusal = self._refusal(Request(scope))
            answer = JSONResponse({"error": refusal}, 403) if refusal else app
            await answer(scope, receive, send_with_headers)

        return guarded

    def _refusal(self, request: Request) -> str | None:
        """Another site can make a browser send requests here, by a link or by a name that it points at 127.0.0.1."""
        if request.headers.getlist("host") != [self._host]:
            return f"this server answers only as {self._host}"
        if any(origin != f"http://{self._host}" for origin in request.headers.getlist("origin")):
            return "this server answers only its own page"
        if not secrets.compare_digest(request.query_params.get("token", "").encode(), self._token.encode()):
            return "the token is missing or out of date; open the address that fastsum printed"
        return None
