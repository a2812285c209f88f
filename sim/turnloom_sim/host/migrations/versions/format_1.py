"""Games, and the links to their seats."""

from alembic import op
from sqlalchemy import Column, Double, ForeignKey, Integer, Text

revision = "1"
down_revision = None


def upgrade() -> None:
    op.create_table(
        "hosted_games",
        Column("id", Text, primary_key=True),
        Column("version", Integer, nullable=False),
        Column("saved", Text, nullable=False),
        Column("due", Double, index=True),
        Column("open_until", Double, nullable=False, index=True),
    )
    op.create_table(
        "hosted_links",
        Column("token_hash", Text, primary_key=True),
        Column("game", Text, ForeignKey("hosted_games.id", ondelete="CASCADE"), nullable=False),
        Column("seat", Integer),
    )
