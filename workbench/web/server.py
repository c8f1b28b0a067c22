"""The local server. Only the user who has its address can reach it."""

import asyncio
import secrets
import socket
import zlib
from collections.abc import AsyncIterator, Callable
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from subprocess import PIPE

import uvicorn
from starlette.applications import Starlette
from starlette.datastructures import Headers
from starlette.requests import Request
from starlette.responses import HTMLResponse, PlainTextResponse, Response, StreamingResponse
from starlette.routing import Mount, Route
from starlette.staticfiles import StaticFiles
from starlette.types import ASGIApp, Receive, Scope, Send

from wugsmith.engine.errors import WugsmithError
from wugsmith.tables.files import reason_for
from wugsmith.workbench.web.aside import Aside, is_slow, module_command
from wugsmith.workbench.web.requests import Desk
from wugsmith.workbench.web.shell import ASSETS, page_html

LOOPBACK = "127.0.0.1"
PORTS = range(20_000, 30_000)  # above those that browsers refuse, and below those that systems hand out
TOKEN_BYTES = 18
PIPE_BYTES = 1 << 16
_HEADERS = [
    ("Content-Security-Policy", "frame-ancestors 'none'"),
    ("Referrer-Policy", "same-origin"),
    ("X-Content-Type-Options", "nosniff"),
    ("Cache-Control", "no-cache"),
]


def serve(folder: str, first: str | None, port: int | None, announce: Callable[[str], None]) -> None:
    """Serve until interrupted. `announce` is told the page's address, once it can be opened."""
    desk, token = Desk(folder), secrets.token_urlsafe(TOKEN_BYTES)
    page_html(folder, first, in_browser=False)  # a file that can't be opened is an error now, and not in the browser
    with _listening(desk.folder.root, port) as listener:
        listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)  # or a reply's body waits 40 ms on its headers
        _, port = listener.getsockname()
        app = _guarded(_routes(desk, first, token), {f"{LOOPBACK}:{port}", f"localhost:{port}"}, token)
        config = uvicorn.Config(app, log_level="warning", headers=_HEADERS, ws="none", timeout_graceful_shutdown=1)
        announce(f"http://{LOOPBACK}:{port}/{token}/")
        with suppress(KeyboardInterrupt):
            uvicorn.Server(config).run([listener])


def _listening(folder: str, port: int | None) -> socket.socket:
    """A browser keeps unsaved work by port, so a folder gets the same one each time, if it is free."""
    if port is None:
        with suppress(OSError):
            return socket.create_server((LOOPBACK, PORTS[zlib.crc32(folder.encode(errors="replace")) % len(PORTS)]))
    try:
        return socket.create_server((LOOPBACK, port or 0))
    except OSError as error:
        raise WugsmithError(f"can't use port {port}: {reason_for(error)}", hint="Choose another with --port.") from None


def _guarded(app: ASGIApp, hosts: set[str], token: str) -> ASGIApp:
    """Host stops a site whose name was pointed at this machine, Origin any other page, and the token other users."""

    async def guard(scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] == "http" and not _is_welcome(Headers(scope=scope), scope["path"], hosts, token):
            refusal = PlainTextResponse("Open the address that `wugsmith workbench` printed.", status_code=403)
            await refusal(scope, receive, send)
        else:
            await app(scope, receive, send)

    return guard


def _is_welcome(headers: Headers, path: str, hosts: set[str], token: str) -> bool:
    host = headers.get("host")
    given, _, _ = path.removeprefix("/").partition("/")
    is_own_page = headers.get("origin") in (None, f"http://{host}")
    return host in hosts and is_own_page and secrets.compare_digest(given.encode(), token.encode())


def _routes(desk: Desk, first: str | None, token: str) -> Starlette:
    thread = ThreadPoolExecutor(1)  # the engine's caches are for one request at a time
    aside, aside_thread = Aside(desk.folder.root), ThreadPoolExecutor(1)

    async def page(request: Request) -> Response:
        return HTMLResponse(await asyncio.wrap_future(thread.submit(page_html, desk.folder.root, first, False)))

    async def ask(request: Request) -> Response:
        text = (await request.body()).decode()
        answer = aside_thread.submit(aside.answer, text) if is_slow(text) else thread.submit(desk.answer, text)
        return Response(await asyncio.wrap_future(answer), media_type="application/json")

    async def job(request: Request) -> Response:
        return StreamingResponse(_job_output(desk.folder.root, await request.body()), media_type="application/jsonl")

    routes = [
        Route("/", page),
        Route("/ask", ask, methods=["POST"]),
        Route("/job", job, methods=["POST"]),
        Mount("/assets", StaticFiles(directory=ASSETS)),
    ]
    return Starlette(routes=[Mount(f"/{token}", routes=routes)])


async def _job_output(folder: str, job: bytes) -> AsyncIterator[bytes]:
    """When the page hangs up, this is cancelled, and the process is killed."""
    process = await asyncio.create_subprocess_exec(*module_command("jobs", folder), stdin=PIPE, stdout=PIPE)
    assert process.stdin and process.stdout
    try:
        process.stdin.write(job)
        process.stdin.close()
        while output := await process.stdout.read(PIPE_BYTES):
            yield output
    finally:
        with suppress(ProcessLookupError):
            process.kill()
