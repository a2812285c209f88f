"""Between a profile and a server: its account there, and its outbox."""

from typing import Any

from eram_tiles.online.client import Client, server_address
from eram_tiles.online.messages import Refusal
from eram_tiles.progress import Account, Profile
from turnloom import UsageError
from turnloom.events import log


def sign_in(profile: Profile, server: str | None = None, name: str | None = None, **manner: Any) -> Client:
    """A client for the profile's account, which `name` makes if there is none. `manner` is as for `Client`."""
    accounts = profile.outbox.accounts
    if server is None and len(accounts) != 1:
        known = f" (this profile has accounts at {', '.join(accounts)})" if accounts else ""
        raise UsageError(f"say which server, with --server URL{known}")
    server = next(iter(accounts)) if server is None else server_address(server)
    if server not in accounts and name is None:
        raise UsageError(f"this profile has no account at {server}: choose a name for one, with --name NAME")
    if server in accounts and name is not None and name.split() != accounts[server].name.split():
        log().warning("this profile has an account there, so the name is not used", name=repr(accounts[server].name))
    client = Client(server, **manner)
    account = accounts.get(server) or profile.outbox.remember(Account(server, **dict(client.register(name or ""))))
    client.token = account.token
    return client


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
            if refusal.status not in (409, 413, 422):  # any other says nothing against the record
                raise
            outbox.refuse(client.server, level + 1, record, str(refusal))
            break
        outbox.confirm(client.server, level)
    return outbox.accounts[client.server]


def delete_account(profile: Profile, client: Client) -> None:
    """Erase the account on the server, and forget it here. The profile keeps its levels."""
    try:
        client.delete_account()
    except Refusal as refusal:
        if refusal.status != 401:  # which means that it is gone already
            raise
    profile.outbox.forget(client.server)
