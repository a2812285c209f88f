"""The schema as the code sees it. A change here needs a migration; a test holds the two equal."""

from pathlib import Path

from sqlalchemy import Column, Double, ForeignKey, Integer, MetaData, Table, Text

from turnloom_sim.serving import database

metadata = MetaData()

games = Table(
    "hosted_games",
    metadata,
    Column("id", Text, primary_key=True),
    Column("version", Integer, nullable=False),
    Column("saved", Text, nullable=False),
    # When the server must look at it, less the downtime: for a clock, or for a bot that a stopped worker left to move.
    Column("due", Double, index=True),
    Column("open_until", Double, nullable=False, index=True),
    # The server's downtime when the game was saved. Any more than that is given back to the player to move.
    Column("downtime", Double, nullable=False, server_default="0"),
    Column("creator", Text, nullable=False, server_default=""),
)

uptime = Table(
    "hosted_uptime",
    metadata,
    Column("id", Integer, primary_key=True),
    Column("heartbeat", Double, nullable=False),
    Column("downtime", Double, nullable=False),
)

links = Table(
    "hosted_links",
    metadata,
    Column("token_hash", Text, primary_key=True),
    Column("game", Text, ForeignKey("hosted_games.id", ondelete="CASCADE"), nullable=False),
    Column("seat", Integer),
)


class Database(database.Database):
    default_file = "games.db"
    migrations = Path(__file__).with_name("migrations")
