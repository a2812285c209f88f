"""Starting the server: the database, the port, the log and the workers."""

import logging
import os
import socket
import sys
from collections.abc import Iterator
from contextlib import contextmanager

import orjson
import structlog
import uvicorn
from uvicorn.supervisors import Multiprocess

from turnloom import UsageError, from_data, to_data
from turnloom_sim.serving.database import Database
from turnloom_sim.serving.deadlines import DeadlineProtocol
from turnloom_sim.serving.orphans import stop_with_parent

_SETTINGS = "TURNLOOM_SERVER_SETTINGS"
"""The variable by which the settings reach the workers."""


@contextmanager
def listening(host: str, port: int, database: Database) -> Iterator[socket.socket]:
    """The port is taken first, so that a second server stops before it touches the database."""
    with _listen(host, port) as listener:
        database.migrate()
        database.close()
        log_as_json()
        structlog.get_logger().info("serving", url=_url_of(listener), database=database.name)
        yield listener


def run(listener: socket.socket, what: str, make_app: str, settings: object, workers: int) -> None:
    """`make_app` is a `module:function` that calls `begin_worker`, and gives the application."""
    os.environ[_SETTINGS] = orjson.dumps(to_data(settings)).decode()
    config = uvicorn.Config(
        make_app,
        factory=True,
        workers=workers,
        log_config=None,
        access_log=False,
        http=DeadlineProtocol,
        ws="none",
        timeout_graceful_shutdown=2,
    )
    print(f"Serving {what} at {_url_of(listener)} (Ctrl-C stops it)", flush=True)
    Multiprocess(config, [listener]).run() if workers > 1 else uvicorn.Server(config).run([listener])


def begin_worker[T](settings_type: type[T]) -> T:
    log_as_json()
    stop_with_parent()
    return from_data(orjson.loads(os.environ[_SETTINGS]), settings_type)


def _url_of(listener: socket.socket) -> str:
    host, port, *_ = listener.getsockname()
    return f"http://{f'[{host}]' if ':' in host else host}:{port}"


def _listen(host: str, port: int) -> socket.socket:
    try:
        listener = socket.create_server((host, port), family=socket.AF_INET6 if ":" in host else socket.AF_INET)
    except (OSError, TypeError) as error:
        raise UsageError(f"cannot listen on {host} port {port}: {getattr(error, 'strerror', None) or error}") from None
    listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
    return listener


def log_as_json() -> None:
    """Ours and the libraries' warnings alike, on standard error."""
    stamps = [structlog.processors.add_log_level, structlog.processors.TimeStamper(fmt="iso")]
    writers = [structlog.processors.format_exc_info, structlog.processors.JSONRenderer()]
    structlog.configure([*stamps, *writers], logger_factory=structlog.WriteLoggerFactory(sys.stderr))  # type: ignore[list-item]
    handler = logging.StreamHandler()
    formatter = structlog.stdlib.ProcessorFormatter
    handler.setFormatter(formatter(processors=[formatter.remove_processors_meta, *stamps, *writers]))  # type: ignore[list-item]
    logging.basicConfig(handlers=[handler], level=logging.WARNING, force=True)
