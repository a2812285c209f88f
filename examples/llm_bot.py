"""A bot for any game, played by a language model at any OpenAI-compatible endpoint. It needs `pip install openai`.

export OPENAI_API_KEY=... OPENAI_BASE_URL=http://localhost:8080/v1
sim run master --bot examples/llm_bot.py:Model,model=NAME --games 20 --retries 2 --log games.jsonl

The key and the address come from the environment, as a bot's options are written into the log.
"""

import re
from functools import cache

import openai

import turnloom
from turnloom.kit.retries import Refusal

FORM = "Think as long as you like. Then end your reply with a line `MOVE: ` and one move, written as above."
LAST_LINE = re.compile(r"[\s*`]*move[\s*]*:[\s*`]*(.*?)[\s*`]*", re.IGNORECASE)


class Model:
    def __init__(self, game: turnloom.Game, model: str, timeout: float = 120, attempts: int = 6) -> None:
        self.game, self.model, self.client = game, str(model), client(timeout, attempts)
        self.messages: list = []

    def act(self, observation: turnloom.Observation, refusal: Refusal | None = None) -> turnloom.Noted:
        if refusal:
            self.messages.append({"role": "user", "content": f"{refusal} Answer again. {FORM}"})
        else:
            self.messages = [
                {"role": "system", "content": f"{turnloom.words(self.game).rules()}\n{FORM}"},
                {"role": "user", "content": turnloom.describe(self.game, observation)},
            ]
        reply = self.ask()
        self.messages.append({"role": "assistant", "content": reply})
        # Only the last line counts. A move that is picked out of the prose is often one that the model has rejected.
        move = LAST_LINE.fullmatch(reply.strip().rpartition("\n")[2])
        return turnloom.Noted(move[1] if move else "(no MOVE line)", remark=reply[-2000:])

    def ask(self) -> str:
        """The client waits and tries again by itself. What still fails is no fault of the model's."""
        try:
            reply = self.client.chat.completions.create(model=self.model, messages=self.messages)
            text = reply.choices[0].message.content or ""
        except (openai.APIError, AttributeError, LookupError, TypeError, ValueError) as error:
            # Not its message, in which a server may repeat the key.
            status = getattr(error, "status_code", "")
            raise turnloom.Outage(f"the endpoint failed: {type(error).__name__} {status}".strip()) from None
        return text.replace(self.client.api_key, "[key]") if len(self.client.api_key) > 7 else text


@cache
def client(timeout: float, attempts: int) -> openai.OpenAI:
    try:
        return openai.OpenAI(timeout=timeout, max_retries=attempts - 1)
    except openai.OpenAIError:
        raise turnloom.UsageError("set OPENAI_API_KEY, to any text if the endpoint needs no key") from None
