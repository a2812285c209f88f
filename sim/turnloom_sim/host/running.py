"""Starting the server, and each of its workers."""

from attrs import evolve
from fastapi import FastAPI

from turnloom_sim.host.api import SECURITY, routes
from turnloom_sim.host.links import network_address
from turnloom_sim.host.pages import pages
from turnloom_sim.host.service import Service
from turnloom_sim.host.settings import Settings
from turnloom_sim.host.tables import Database
from turnloom_sim.serving.app import create_app
from turnloom_sim.serving.running import begin_worker, listening, run


def serve(settings: Settings, host: str, port: int, workers: int) -> None:
    with listening(host, port, Database(settings.database)) as listener:
        settings = evolve(settings, network_address=network_address(listener))
        run(listener, "games", f"{__name__}:worker_app", settings, workers)


def worker_app() -> FastAPI:
    service = Service(begin_worker(Settings))
    routers, database = [routes(service), pages(service)], service.store.database
    chores = [service.keep_heartbeat, service.sweep]
    app = create_app("Turnloom", routers, database, service.watch, service.settings.origins, chores)
    app.openapi()["components"]["securitySchemes"] = SECURITY
    return app
