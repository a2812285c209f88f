"""The ERAM server's database."""

from pathlib import Path

from turnloom_sim.serving import database


class Database(database.Database):
    default_file = "eram-server.db"
    migrations = Path(__file__).with_name("migrations")
