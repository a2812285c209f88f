"""The first schema."""

from alembic import op
from sqlalchemy import BigInteger, Boolean, Column, Double, ForeignKey, Integer, Text, text

revision = "1"
down_revision = None


def _required(kind: type, *names: str) -> list[Column[object]]:
    return [Column(name, kind, nullable=False) for name in names]


def _key(name: str, target: str) -> Column[str]:
    return Column(name, Text, ForeignKey(target, ondelete="CASCADE"), primary_key=True)


def upgrade() -> None:
    op.create_table(
        "players",
        Column("id", Text, primary_key=True),
        Column("token_hash", Text, nullable=False, unique=True),
        *_required(Text, "name"),
        *_required(Double, "registered_at", "reached_at"),
        *_required(Boolean, "hidden"),
        *_required(Integer, "level"),
        *_required(BigInteger, "tiles", "undos", "hints", "shuffles"),
    )
    op.create_index("ix_players_rank", "players", [text("level DESC"), "reached_at"])
    op.create_table(
        "completions",
        _key("player", "players.id"),
        Column("level", Integer, primary_key=True),
        *_required(Text, "record"),
    )
    op.create_table("blocks", _key("player", "players.id"), _key("blocked", "players.id"))
    op.create_table(
        "xp_intents",
        _key("player", "players.id"),
        Column("source", Text, primary_key=True),
        *_required(Double, "earned_at"),
    )
    op.create_table(
        "matches",
        Column("id", Text, primary_key=True),
        Column("code", Text, unique=True),
        *_required(Text, "kind", "options", "phase"),
        *_required(BigInteger, "seed"),
        *_required(Integer, "timer", "version"),
        *_required(Double, "deadline"),
        Column("winner", Integer),
        Column("reason", Text),
    )
    op.create_table(
        "seats",
        _key("match", "matches.id"),
        Column("number", Integer, primary_key=True),
        Column("player", Text, ForeignKey("players.id", ondelete="SET NULL")),
        *_required(Text, "status", "moves"),
        *_required(Integer, "tiles_left"),
    )
    for table, column in (("blocks", "blocked"), ("matches", "phase"), ("matches", "deadline"), ("seats", "player")):
        op.create_index(f"ix_{table}_{column}", table, [column])
    op.bulk_insert(op.create_table("locks", Column("name", Text, primary_key=True)), [{"name": "lobby"}])
