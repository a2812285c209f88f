"""What the operator decides. It imports no server library, so that `sim serve --help` needs none."""

from attrs import frozen


@frozen(kw_only=True)
class Settings:
    database: str = ""
    origins: tuple[str, ...] = ()
    public_url: str = ""
    """Where players reach the server, if a request cannot tell."""
    network_address: str = ""
    """This machine's address on its network, if the server listens on every address."""
    max_games: int = 10_000
    """The limit on unfinished games that had a move in the last day, or were made in the last hour."""
    rate: int = 1200
    """Requests a minute on one link, and new games an hour from one address."""
    thinkers: int = 4
    """Processes for bots, in each worker. They start as they are needed."""
