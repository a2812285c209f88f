"""Letting a bot answer again, once it has been told what was wrong."""

from random import Random
from typing import Any, Literal

from attrs import frozen

from turnloom.agents import signature_of
from turnloom.errors import IllegalAction, Unreadable
from turnloom.front.words import words
from turnloom.protocols import Agent, Game, Observation
from turnloom.replies import action_of, settled


@frozen
class Refusal:
    """Why an answer was not played. A bot is given it if its `act` has a parameter `refusal`."""

    answer: str
    kind: Literal["unreadable", "illegal"]
    why: str
    """A sentence, which holds no secret."""

    def __str__(self) -> str:
        return f"That answer is {self.kind}. {self.why}"


class Retrying:
    """A bot that may have so many answers refused at each move. `retries` counts them over the game."""

    def __init__(self, agent: Agent, game: Game, allowed: int) -> None:
        self.seated, self._game, self._allowed = agent, game, allowed
        self.retries = 0

    def act(self, observation: Observation) -> Any:
        refusal = None
        for _ in range(self._allowed):
            try:
                reply = ask(self.seated, observation, refusal)
                action = action_of(self._game, reply)
                if action in observation.actions:
                    return reply
                refusal = Refusal(str(action), "illegal", self._why_not(observation, action))
            except Unreadable as error:
                refusal = Refusal(error.answer, "unreadable", f"{error.why}.")
            self.retries += 1
        return ask(self.seated, observation, refusal)

    def _why_not(self, observation: Observation, action: Any) -> str:
        """It is tried on a sample, so that no secret can decide the reason."""
        try:
            observation.sample(Random(0)).apply(action)
        except IllegalAction as error:
            return words(self._game).refusal(error.reason)
        return words(self._game).refusal("not-legal")


def ask(agent: Any, observation: Observation, refusal: Refusal | None) -> Any:
    """The bot's reply."""
    told = refusal and "refusal" in signature_of(agent.act).parameters
    return settled(agent.act(observation, refusal=refusal) if told else agent.act(observation))
