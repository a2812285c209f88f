"""Between a profile and a server: its account there, and its outbox."""

from contextlib import suppress
from ipaddress import ip_address
from typing import Any
from urllib.parse import urlsplit

from eram_tiles.online.client import Client, server_address
from eram_tiles.online.messages import PackProgress, Refusal
from eram_tiles.progress import Account, Profile
from turnloom import UsageError
from turnloom.events import log

_AGAINST_THE_RECORD = (409, 413, 422)
"""Any other status says nothing of it."""


def sign_in(profile: Profile, server: str | None = None, name: str | None = None, **manner: Any) -> Client:
    """A client for the profile's account, which `name` makes if there is none. `manner` is as for `Client`."""
    accounts = profile.outbox.accounts
    if server is None and len(accounts) != 1:
        known = f" (this profile has accounts at {', '.join(accounts)})" if accounts else ""
        raise UsageError(f"say which server, with --server URL{known}")
    server = next(iter(accounts)) if server is None else server_address(server)
    client = Client(server, **manner)
    if account := accounts.get(server) or recognise(profile, client):
        if name is not None and name.split() != account.name.split():
            log().warning("this profile has an account there, so the name is not used", name=repr(account.name))
    elif name is None:
        raise UsageError(f"this profile has no account at {server}: choose a name for one, with --name NAME")
    else:
        made = client.register(name, profile.outbox.registration_key(server))
        account = profile.outbox.remember(Account(server, **dict(made)))
    client.token = account.token
    return client


def recognise(profile: Profile, client: Client) -> Account | None:
    """The profile's account on the client's server, if it is kept under another of that server's addresses."""
    for account in profile.outbox.accounts.values():
        if client.holds(account.id, account.token):
            # A stranger could pass the proof on from the true server, so only this machine gets the token unasked.
            if not (_is_local(account.server) and _is_local(client.server)):
                raise UsageError(
                    f"this profile has an account on that server, at {account.server}: use that address, or if you "
                    f"trust the new one, run sim eram account --server {account.server} --move-to {client.server}"
                )
            profile.outbox.move(account.server, client.server)
            return profile.outbox.accounts[client.server]
    return None


def move_account(profile: Profile, old: str | None, new: str) -> None:
    """Use the server's new address from now on, once it has proved that it has the account."""
    with sign_in(profile, old) as known, Client(new) as client:
        account = profile.outbox.accounts[known.server]
        if client.server in profile.outbox.accounts or not client.holds(account.id, account.token):
            raise UsageError(f"{client.server} does not have the account of {account.name}, or has another of yours")
        profile.outbox.move(account.server, client.server)


def _is_local(server: str) -> bool:
    host = urlsplit(server).hostname or ""
    with suppress(ValueError):
        return ip_address(host).is_loopback
    return host.rstrip(".") == "localhost"


def sync(profile: Profile, client: Client) -> Account:
    """Send the waiting completions in order, up to one that is refused. Returns the account as it then stands."""
    outbox, me = profile.outbox, client.me()
    for win in sorted(set(me.wins).difference(profile.xp_intents), key=me.wins.index):
        profile.earn_xp(win)
    level = me.confirmed_level
    outbox.confirm(client.server, level)
    while record := outbox.completion(level + 1):
        try:
            level = max(level + 1, client.complete(record))
        except Refusal as refusal:
            if refusal.status not in _AGAINST_THE_RECORD:
                raise
            outbox.refuse(client.server, level + 1, record, str(refusal))
            break
        outbox.confirm(client.server, level)
    if me.pack:
        _sync_pack(profile, client, me.id, me.pack)
    return outbox.accounts[client.server]


def _sync_pack(profile: Profile, client: Client, account: str, pack: PackProgress) -> None:
    outbox, confirmed, behind = profile.pack_outbox, dict.fromkeys(pack.confirmed), False
    try:
        for id, record in outbox.completions(pack.name).items():
            try:
                if id not in confirmed:
                    client.complete_in_pack(id, record)
                    confirmed[id] = None
            except Refusal as refusal:
                if refusal.status not in _AGAINST_THE_RECORD:
                    raise
                behind |= refusal.reason == "unknown-board"
                if not behind:  # or else it waits for the server's pack to catch up, with tools that it may have earned
                    outbox.refuse(account, pack.name, id, record, str(refusal))
    finally:
        outbox.confirm(account, pack.name, list(confirmed))


def delete_account(profile: Profile, client: Client) -> None:
    """Erase the account on the server, and forget it here. The profile keeps its levels."""
    try:
        client.delete_account()
    except Refusal as refusal:
        if refusal.status != 401:  # which means that it is gone already
            raise
    profile.outbox.forget(client.server)
