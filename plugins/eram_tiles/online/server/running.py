"""Starting the ERAM server, and each of its workers."""

from fastapi import FastAPI

from eram_tiles.online.server import completions
from eram_tiles.online.server.api import routes
from eram_tiles.online.server.database import Database
from eram_tiles.online.server.service import Service
from eram_tiles.online.settings import Settings
from turnloom_sim.serving.app import create_app
from turnloom_sim.serving.running import begin_worker, listening, run


def serve(settings: Settings, host: str, port: int, workers: int) -> None:
    with listening(host, port, Database(settings.database)) as listener:
        completions.warm_up()  # here, so that the workers do not each compile
        run(listener, "ERAM", f"{__name__}:worker_app", settings, workers)


def worker_app() -> FastAPI:
    service = Service(begin_worker(Settings))
    completions.warm_up()
    return create_app("ERAM Tiles", [routes(service)], service.database, service.watch, service.settings.origins)
