"""Starting the server: the database, the port, the log and the workers."""

import logging
import os
import socket
import sys

import orjson
import structlog
import uvicorn
from uvicorn.supervisors import Multiprocess

from eram_tiles.online.server import completions
from eram_tiles.online.server.database import Database
from eram_tiles.online.server.deadlines import DeadlineProtocol
from eram_tiles.online.settings import Settings
from turnloom import UsageError, to_data

SETTINGS_VARIABLE = "TURNLOOM_ERAM_SETTINGS"
"""How the settings reach the workers."""


def serve(settings: Settings, host: str, port: int, workers: int) -> None:
    with _listen(host, port) as listener:
        database = Database(settings.database)
        database.migrate()
        database.close()
        log_as_json()
        completions.warm_up()  # here, so that the workers do not each compile
        os.environ[SETTINGS_VARIABLE] = orjson.dumps(to_data(settings)).decode()
        config = uvicorn.Config(
            "eram_tiles.online.server.app:worker_app",
            factory=True,
            workers=workers,
            log_config=None,
            access_log=False,
            http=DeadlineProtocol,
            ws="none",
            timeout_graceful_shutdown=2,
        )
        address = f"http://{f'[{host}]' if ':' in host else host}:{listener.getsockname()[1]}"
        structlog.get_logger().info("serving", url=address, database=database.name, open=settings.open)
        print(f"Serving ERAM at {address} (Ctrl-C stops it)", flush=True)
        Multiprocess(config, [listener]).run() if workers > 1 else uvicorn.Server(config).run([listener])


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
