"""A bot in a race or room, and how a match is put into words."""

from eram_tiles.online.boards import read_board
from eram_tiles.online.client import Client
from eram_tiles.online.messages import Match, Refusal
from turnloom import make_agent
from turnloom.errors import BotFault, describe
from turnloom.replies import action_of, settled


def play_match(client: Client, match: Match, bot: str, seed: int | None = None) -> Match:
    """Wait for a rival, then let the bot play. Returns once the match is over for it."""
    while match.phase == "waiting":
        match = client.wait(match)
    agent = None
    while match.board and match.phase == match.status == "playing":
        view = read_board(match.board)
        try:
            agent = agent or make_agent(view.game, bot, seed)
            move = action_of(view.game, settled(agent.act(view)))
        except Exception as error:
            raise BotFault(f"the bot {bot} failed: {describe(error)}") from None
        try:
            match = client.move(match, str(move))
        except Refusal as refusal:
            if refusal.status != 409:
                raise
            match = client.match(match.id)
    return match


def verdict(match: Match) -> str:
    """Of a match that is over for this player."""
    rival = (match.rival and match.rival.name) or "Your rival"
    if match.winner:
        return "You cleared the board first, and win." if match.winner == "you" else f"{rival} cleared the board first."
    return {
        None: f"You are out. {rival} plays on.",
        "time-out": "Time ran out. Nobody wins.",
        "both-out": "Both are out. Nobody wins.",
        "no-opponent": "Nobody came in time.",
        "cancelled": "You left before anybody came.",
    }[match.reason]
