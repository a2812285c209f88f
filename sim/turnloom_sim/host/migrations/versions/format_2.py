"""The time that outages have taken, and who made each game."""

import time

from alembic import op
from sqlalchemy import Column, Double, Integer, Text, text

revision = "2"
down_revision = "1"


def upgrade() -> None:
    op.add_column("hosted_games", Column("downtime", Double, nullable=False, server_default="0"))
    op.add_column("hosted_games", Column("creator", Text, nullable=False, server_default=""))
    op.create_table(
        "hosted_uptime",
        Column("id", Integer, primary_key=True),
        Column("heartbeat", Double, nullable=False),
        Column("downtime", Double, nullable=False),
    )
    # The server was last known to be up at its latest move, which kept that game open for a day.
    latest = "SELECT 1, COALESCE(MAX(open_until) - 86400, :now), 0 FROM hosted_games WHERE open_until > 0"
    op.execute(text(f"INSERT INTO hosted_uptime {latest}").bindparams(now=time.time()))
