"""What runs in the browser's worker: the venues and session of `sim play --web`, saved in the browser."""

import os
from pathlib import Path

from turnloom import Record, Replay, from_data, jsons, replay
from turnloom.front.scenes import VENUE, Venue
from turnloom_sim.frontends.web.session import Request, Session


class App:
    """`code` is where the archive was unpacked, and `saves` a folder that outlasts the page.

    `old_stores` are folders with copies of what release 0.2.0 saved: first for this URL path, then for the others.
    """

    def __init__(self, code: str, saves: str, *old_stores: str) -> None:
        os.environ["TURNLOOM_DATA"] = saves
        about = jsons.loads(Path(code, "bundle.json").read_bytes())
        if old_stores:
            from turnloom_sim.bundles.old_saves import adopt  # only a first visit needs it

            here, *elsewhere = map(Path, old_stores)
            adopt(about["game"], about["pack"], here, elsewhere, Path(saves))
        self._session = Session(_open(about["game"], Path(code, "pack.lock"), Path(saves)), home="")

    def answer(self, request: str) -> str:
        asked = from_data(jsons.loads(request), Request | None)  # type: ignore[arg-type]
        return jsons.dumps(self._session.answer(asked)).decode()


def _open(game: str, pack: Path, saves: Path) -> Venue:
    if own := VENUE.find(game):
        return own(None, None, None, **({"pack": pack} if pack.exists() else {}))
    from turnloom_sim.frontends.local_venue import LocalVenue

    log = _LastGame(saves / f"{game}.jsonl")
    is_new = not log.last or log.last.outcome
    venue = LocalVenue(game, {}, (), None, log)
    if is_new:
        venue.press("new", {})
    return venue


class _LastGame:
    def __init__(self, path: Path) -> None:
        self._path = path
        found = replay(path.read_bytes(), max_work=0) if path.exists() else None
        self.last: Replay | None = None if found and found.error else found

    def take_up_last(self) -> None:
        pass

    def next_game(self) -> None:
        pass

    def save(self, record: Record) -> None:
        self._path.write_text(record.to_json(), encoding="utf-8")
