"""The application around the routes: start-up, the limit on bodies, refusals as JSON, and the log."""

import asyncio
import math
import multiprocessing
import os
import signal
import time
from collections.abc import AsyncIterator, Callable
from concurrent.futures import ThreadPoolExecutor
from contextlib import asynccontextmanager
from functools import partial
from importlib.metadata import version
from multiprocessing.process import BaseProcess
from threading import Thread, current_thread, main_thread
from typing import Any

import orjson
import structlog
from fastapi import FastAPI, Request
from fastapi.exceptions import RequestValidationError
from sqlalchemy.exc import OperationalError
from starlette.exceptions import HTTPException
from starlette.requests import ClientDisconnect
from starlette.responses import JSONResponse
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from eram_tiles.online.messages import Refusal
from eram_tiles.online.server import completions
from eram_tiles.online.server.api import routes
from eram_tiles.online.server.database import CONNECTIONS
from eram_tiles.online.server.running import SETTINGS_VARIABLE, log_as_json
from eram_tiles.online.server.service import Service
from eram_tiles.online.settings import Settings
from turnloom import from_data
from turnloom.errors import printable

MAX_BODY = 2**16


def create_app(settings: Settings) -> FastAPI:
    """For a database that `Database.migrate` has brought up to date."""
    service = Service(settings)

    @asynccontextmanager
    async def lifespan(_: FastAPI) -> AsyncIterator[None]:
        asyncio.get_running_loop().set_default_executor(ThreadPoolExecutor(CONNECTIONS))
        _before_stopping(lambda: setattr(service.watch, "closing", True))
        watching = asyncio.create_task(service.watch.run())
        yield
        watching.cancel()
        service.database.close()

    # FastAPI's own documentation pages would load scripts from another site.
    app = FastAPI(
        title="ERAM Tiles",
        version=version("turnloom"),
        lifespan=lifespan,
        docs_url=None,
        redoc_url=None,
        max_body_size=MAX_BODY,
    )
    app.include_router(routes(service))
    for kind in (Refusal, RequestValidationError, HTTPException, OperationalError, ClientDisconnect):
        app.add_exception_handler(kind, _refuse)
    app.add_middleware(_Logged)
    return app


def worker_app() -> FastAPI:
    log_as_json()
    if parent := multiprocessing.parent_process():  # or a killed server's workers would keep its port
        Thread(target=_stop_with, args=(parent,), daemon=True).start()
    completions.warm_up()
    return create_app(from_data(orjson.loads(os.environ[SETTINGS_VARIABLE]), Settings))


def _stop_with(parent: BaseProcess) -> None:
    parent.join()
    signal.raise_signal(signal.SIGTERM)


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
            return Refusal(error.status_code, "bad-request", error.detail)
        case OperationalError():
            structlog.get_logger().error("the database failed", cause=str(error.orig))
            return Refusal(503, "unavailable", "the server cannot reach its database", wait=1)
    return Refusal(400, "bad-request", "the request was cut off")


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
                self._log.info("request", route=route, status=message["status"], ms=milliseconds, **scope["state"])
            await send(message)

        scope.setdefault("state", {})
        await self._app(scope, receive, sending)
