"""Taking over a save from release 0.2.0, whose bundles kept a store for each URL path, whatever game was there."""

import shutil
import sqlite3
from collections.abc import Sequence
from contextlib import closing
from pathlib import Path

from turnloom import replay


def adopt(game: str, pack: str | None, here: Path, elsewhere: Sequence[Path], saves: Path) -> None:
    """Copy the first of the old stores that holds this game into `saves`.

    `here` is the store of the page's own path. It is tried first, and is also the last resort, as only the path can
    say whose the files of an author's own venue are.
    """
    chosen = next((each for each in [here, *elsewhere] if _holds(each, game, pack)), here)
    if chosen.exists():
        shutil.copytree(chosen, saves, dirs_exist_ok=True)


def _holds(store: Path, game: str, pack: str | None) -> bool:
    log, profile = store / f"{game}.jsonl", store / f"{game}-profile.db"
    if log.is_file():
        return not replay(log.read_bytes(), max_work=0).error
    if not profile.is_file():
        return False
    # Every campaign's profile has the same name, so only its rows say which campaign was played.
    played = "SELECT 1 FROM packs WHERE name = ?1 UNION SELECT 1 FROM player WHERE ?1 IS NULL AND board IS NOT NULL"
    try:
        with closing(sqlite3.connect(profile)) as database:
            return bool(database.execute(played, [pack]).fetchone())
    except sqlite3.DatabaseError:  # It is damaged, or another program's.
        return False
