"""Standings and completions in designers' packs."""

from alembic import op
from sqlalchemy import BigInteger, Column, Double, ForeignKey, Integer, Text, text

revision = "2"
down_revision = "1"


def _keys() -> list[Column[str]]:
    player = Column("player", Text, ForeignKey("players.id", ondelete="CASCADE"), primary_key=True)
    return [player, Column("pack", Text, primary_key=True)]


def upgrade() -> None:
    op.create_table(
        "pack_standings",
        *_keys(),
        Column("level", Integer, nullable=False),
        Column("reached_at", Double, nullable=False),
        *[Column(total, BigInteger, nullable=False) for total in ("tiles", "undos", "hints", "shuffles")],
    )
    op.create_index("ix_pack_standings_rank", "pack_standings", ["pack", text("level DESC"), "reached_at"])
    op.create_table(
        "pack_completions",
        *_keys(),
        Column("id", Text, primary_key=True),
        *[Column(name, Text, nullable=False) for name in ("board", "record")],
        Column("tiles", BigInteger, nullable=False),
    )
