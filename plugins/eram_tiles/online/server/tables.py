"""The schema as the code sees it. A change here needs a migration; a test holds the two equal."""

from sqlalchemy import BigInteger, Boolean, Column, Double, ForeignKey, Index, Integer, MetaData, Table, Text

metadata = MetaData()


def _player(name: str = "player", *, index: bool = False) -> Column[str]:
    return Column(name, Text, ForeignKey("players.id", ondelete="CASCADE"), primary_key=True, index=index)


players = Table(
    "players",
    metadata,
    Column("id", Text, primary_key=True),
    Column("name", Text, nullable=False),
    Column("token_hash", Text, nullable=False, unique=True),
    Column("registered_at", Double, nullable=False),
    Column("hidden", Boolean, nullable=False, default=False),
    Column("level", Integer, nullable=False, default=0),
    Column("reached_at", Double, nullable=False),
    # Totals over the confirmed completions.
    *[Column(total, BigInteger, nullable=False, default=0) for total in ("tiles", "undos", "hints", "shuffles")],
)
Index("ix_players_rank", players.c.level.desc(), players.c.reached_at)

completions = Table(
    "completions",
    metadata,
    _player(),
    Column("level", Integer, primary_key=True),
    Column("record", Text, nullable=False),
)

pack_standings = Table(
    "pack_standings",
    metadata,
    _player(),
    Column("pack", Text, primary_key=True),
    Column("level", Integer, nullable=False),  # how many are confirmed
    Column("reached_at", Double, nullable=False),
    *[Column(total, BigInteger, nullable=False) for total in ("tiles", "undos", "hints", "shuffles")],
)
Index("ix_pack_standings_rank", pack_standings.c.pack, pack_standings.c.level.desc(), pack_standings.c.reached_at)

pack_completions = Table(
    "pack_completions",
    metadata,
    _player(),
    Column("pack", Text, primary_key=True),
    Column("id", Text, primary_key=True),
    Column("board", Text, nullable=False),  # its digest; the record has no setup
    Column("record", Text, nullable=False),
    Column("tiles", BigInteger, nullable=False),  # the player's total, with this one
)

blocks = Table("blocks", metadata, _player(), _player("blocked", index=True))

xp_intents = Table(
    "xp_intents",
    metadata,
    _player(),
    Column("source", Text, primary_key=True),
    Column("earned_at", Double, nullable=False),
)

matches = Table(
    "matches",
    metadata,
    Column("id", Text, primary_key=True),
    Column("kind", Text, nullable=False),
    Column("code", Text, unique=True),
    Column("options", Text, nullable=False),
    Column("seed", BigInteger, nullable=False),
    Column("timer", Integer, nullable=False),
    Column("phase", Text, nullable=False, index=True),
    Column("deadline", Double, nullable=False, index=True),
    Column("version", Integer, nullable=False, default=1),
    Column("winner", Integer),
    Column("reason", Text),
)

seats = Table(
    "seats",
    metadata,
    Column("match", Text, ForeignKey("matches.id", ondelete="CASCADE"), primary_key=True),
    Column("number", Integer, primary_key=True),
    Column("player", Text, ForeignKey("players.id", ondelete="SET NULL"), index=True),
    Column("status", Text, nullable=False, default="playing"),
    Column("moves", Text, nullable=False, default=""),
    Column("tiles_left", Integer, nullable=False),
)

locks = Table("locks", metadata, Column("name", Text, primary_key=True))
