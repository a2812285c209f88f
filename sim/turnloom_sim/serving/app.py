"""The application around the routes: start-up, the limit on bodies, refusals as JSON, and the log."""

import asyncio
import gc
import math
import signal
import time
from collections.abc import AsyncIterator, Callable, Coroutine, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import asynccontextmanager, suppress
from functools import partial
from importlib.metadata import version
from threading import current_thread, main_thread
from typing import Any

import structlog
from fastapi import APIRouter, FastAPI, Request
from fastapi.exceptions import RequestValidationError
from sqlalchemy.exc import OperationalError
from starlette.exceptions import HTTPException
from starlette.middleware.cors import CORSMiddleware
from starlette.requests import ClientDisconnect
from starlette.responses import JSONResponse
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from turnloom.errors import printable
from turnloom_sim.serving.database import CONNECTIONS, Database
from turnloom_sim.serving.refusals import Refusal
from turnloom_sim.serving.watch import Watch

MAX_BODY = 2**16


def create_app(
    title: str,
    routers: Sequence[APIRouter],
    database: Database,
    watch: Watch,
    origins: Sequence[str],
    chores: Sequence[Callable[[], Coroutine[Any, Any, None]]] = (),
) -> FastAPI:
    """For a database that has been migrated. Each of `chores` runs for as long as the worker does."""

    @asynccontextmanager
    async def lifespan(_: FastAPI) -> AsyncIterator[None]:
        asyncio.get_running_loop().set_default_executor(ThreadPoolExecutor(CONNECTIONS))
        _before_stopping(lambda: setattr(watch, "closing", True))
        tasks = [asyncio.create_task(chore()) for chore in (watch.run, *chores)]
        gc.freeze()  # or each full collection would stall all requests, to look through the libraries again
        yield
        for task in tasks:
            task.cancel()
        await asyncio.wait(tasks)
        database.close()

    # FastAPI's own documentation pages would load scripts from another site.
    app = FastAPI(title=title, version=version("turnloom"), lifespan=lifespan, docs_url=None, redoc_url=None)
    app.add_middleware(_LimitedBody)
    for router in routers:
        app.include_router(router)
    for kind in (Refusal, RequestValidationError, HTTPException, OperationalError, ClientDisconnect):
        app.add_exception_handler(kind, _refuse)
    if origins:  # no cookie is ever used, so an allowed site gains only what its own tokens give
        allowed = {"allow_methods": ["*"], "allow_headers": ["*"], "expose_headers": ["Retry-After"]}
        app.add_middleware(CORSMiddleware, allow_origins=origins, **allowed)  # type: ignore[arg-type]
    app.add_middleware(_Logged)
    return app


def _before_stopping(warn: Callable[[], None]) -> None:
    """Uvicorn tells an application only once its requests are over, which is too late for a long poll."""

    def stopping(uvicorns: Any, number: int, frame: object) -> None:
        warn()
        uvicorns(number, frame)

    for number in (signal.SIGINT, signal.SIGTERM):
        if current_thread() is main_thread() and callable(handler := signal.getsignal(number)):
            signal.signal(number, partial(stopping, handler))


async def _refuse(request: Request, error: Exception) -> JSONResponse:
    refusal = _as_refusal(error)
    request.state.reason = refusal.reason
    headers = dict(getattr(error, "headers", None) or {})
    if refusal.wait is not None:
        headers["Retry-After"] = str(math.ceil(refusal.wait))
    if refusal.status in (413, 429):  # or the refused client would still hold a connection
        headers["Connection"] = "close"
    if refusal.status == 401:
        headers["WWW-Authenticate"] = "Bearer"
    return JSONResponse({"reason": refusal.reason, "detail": printable(refusal.detail)}, refusal.status, headers)


def _as_refusal(error: Exception) -> Refusal:
    match error:
        case Refusal():
            return error
        case RequestValidationError():
            first = error.errors()[0]
            if first["type"] == "json_invalid":
                return Refusal(422, "bad-json", f"not JSON at character {first['loc'][-1]}")
            place = ".".join(map(str, first["loc"][1:] or first["loc"]))[:60]
            return Refusal(422, "bad-request", f"{place}: {first['msg'].removeprefix('Value error, ')}")
        case HTTPException():
            return Refusal(error.status_code, "too-large" if error.status_code == 413 else "bad-request", error.detail)
        case OperationalError():
            with suppress(OSError):  # the log may be on the disk that is full
                structlog.get_logger().error("the database failed", cause=str(error.orig))
            return Refusal(503, "unavailable", "the server cannot reach its database", wait=1)
    return Refusal(400, "bad-request", "the request was cut off")


class _LimitedBody:
    """Refuses a long body as any other request is refused. Starlette's own limit answers in plain text."""

    def __init__(self, app: ASGIApp) -> None:
        self._app = app

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        size = 0

        async def receiving() -> Message:
            nonlocal size
            message = await receive()
            if (size := size + len(message.get("body", b""))) > MAX_BODY:
                raise HTTPException(413, f"a request's body holds at most {MAX_BODY:,} bytes")
            return message

        await self._app(scope, receiving, send)


class _Logged:
    """A line for each request. It holds nothing that the client wrote, and so no token."""

    def __init__(self, app: ASGIApp) -> None:
        self._app, self._log = app, structlog.get_logger().bind()

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        began = time.perf_counter()

        async def sending(message: Message) -> None:
            if message["type"] == "http.response.start":
                route = getattr(scope.get("route"), "name", None)
                milliseconds = round(1000 * (time.perf_counter() - began), 1)
                with suppress(OSError):  # a log on a full disk must not cost the client its answer
                    self._log.info("request", route=route, status=message["status"], ms=milliseconds, **scope["state"])
            await send(message)

        scope.setdefault("state", {})
        await self._app(scope, receive, sending)
