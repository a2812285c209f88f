"""A bot for any game, played by a language model at any OpenAI-compatible endpoint. It needs `pip install openai`.

export OPENAI_API_KEY=... OPENAI_BASE_URL=http://localhost:8080/v1
sim run master --bot examples/llm_bot.py:Model,model=NAME --games 20 --retries 2 --log games.jsonl

The key and the address come from the environment, as a bot's options are written into the log.
"""

import math
import re
import time
from contextlib import suppress
from email.utils import parsedate_to_datetime
from functools import cache
from itertools import count
from typing import Any

import openai

import turnloom
from turnloom.kit.retries import Refusal

FORM = "Think as long as you like. Then end your reply with a line `MOVE: ` and one move, written as above."
CUT_OFF = "Your reply was cut off at the token limit. Now reply with only a line `MOVE: ` and one move."
LAST_LINE = re.compile(r"[\s*`]*move[\s*]*:[\s*`]*(.*?)[\s*`]*", re.IGNORECASE)
LONGEST_WAIT = 600  # seconds


class Model:
    reply_timeout = math.inf  # each request has its own `timeout`, and under --isolate a wait must not forfeit

    def __init__(
        self,
        game: turnloom.Game,
        model: str,
        timeout: float = 120,
        attempts: int = 6,
        max_tokens: int | None = None,
        max_completion_tokens: int | None = None,
        *,
        move_time: float | None,
    ) -> None:
        limits = {"max_tokens": max_tokens, "max_completion_tokens": max_completion_tokens}
        limits = {name: value for name, value in limits.items() if value is not None}
        for name, value in {"attempts": attempts, **limits}.items():
            if type(value) is not int or value < 1:
                raise turnloom.UsageError(f"{name} must be a whole number from 1, not {value!r}")
        if type(timeout) not in (int, float) or not 0 < timeout <= 86_400:
            raise turnloom.UsageError(f"timeout is in seconds, above 0 and up to 86,400, not {timeout!r}")
        self.game, self.client, self.timeout, self.attempts = game, client(), timeout, attempts
        self.request: dict[str, Any] = {"model": str(model), **limits}
        self.move_time, self.deadline = move_time or math.inf, math.inf
        self.messages: list = []

    def act(self, observation: turnloom.Observation, refusal: Refusal | None = None) -> turnloom.Noted:
        self.deadline = time.monotonic() + 0.9 * self.move_time  # the rest is for reporting an outage in time
        if refusal:
            self.messages.append({"role": "user", "content": f"{refusal} Answer again. {FORM}"})
        else:
            self.messages = [
                {"role": "system", "content": f"{turnloom.words(self.game).rules()}\n{FORM}"},
                {"role": "user", "content": turnloom.describe(self.game, observation)},
            ]
        reply = self.whole_reply()
        # Only the last line counts. A move that is picked out of the prose is often one that the model has rejected.
        move = LAST_LINE.fullmatch(reply.strip().rpartition("\n")[2])
        return turnloom.Noted(move[1] if move else "(no MOVE line)", remark=reply[-2000:])

    def whole_reply(self) -> str:
        """Ask until a reply is not cut off. One that is may end in half a move, so it is never played."""
        for _ in range(self.attempts):
            text, ending = self.ask()
            self.messages.append({"role": "assistant", "content": text or "..."})  # some endpoints refuse an empty one
            if ending in ("content_filter", "error"):
                raise turnloom.Outage(f"the endpoint broke off the reply: {ending}")
            if ending != "length":
                return text
            self.messages.append({"role": "user", "content": CUT_OFF})
        raise turnloom.Outage("the token limit cut off every reply: raise max_tokens or max_completion_tokens")

    def ask(self) -> tuple[str, str | None]:
        """Return a reply's text and its `finish_reason`. Raises Outage, as a failure is no fault of the model's."""
        timeout = self.timeout
        for attempt in count(1):
            try:
                reply = self.client.chat.completions.create(messages=self.messages, timeout=timeout, **self.request)
                if not reply.choices:  # a gateway may report its provider's error with the status 200
                    raise turnloom.Outage(self.failure("no reply", getattr(reply, "error", None)))
                text, ending = text_of(reply.choices[0].message.content), reply.choices[0].finish_reason
                break
            except (openai.APIError, AttributeError, LookupError, TypeError, ValueError) as error:
                wait = wait_after(error, attempt)
                left = self.deadline - time.monotonic() - wait
                if attempt == self.attempts or wait > LONGEST_WAIT or left <= 0:
                    kind = f"{type(error).__name__} {getattr(error, 'status_code', '')}".strip()
                    raise turnloom.Outage(self.failure(kind, getattr(error, "body", None))) from None
            time.sleep(wait)
            timeout = min(self.timeout, left)  # the endpoint has used the model's time, so lateness is now an outage
        return self.without_key(text), ending

    def failure(self, kind: str, body: Any) -> str:
        """Describe an error by its codes. Its message is left out, as a server may repeat part of the key there."""
        codes = [body[name] for name in ("type", "code", "param") if body.get(name)] if isinstance(body, dict) else []
        words = [word for code in codes if re.fullmatch(r"[\w.-]{1,60}", word := self.without_key(str(code)))]
        return f"the endpoint failed: {' '.join(dict.fromkeys([kind, *words]))}"

    def without_key(self, text: str) -> str:
        return text.replace(self.client.api_key, "[key]") if len(self.client.api_key) > 7 else text


def text_of(content: Any) -> str:
    """Return a reply's text. Some endpoints send a list of parts, of which those that are not text are left out."""
    if isinstance(content, str):
        return content
    texts = [part if isinstance(part, str) else part.get("type") == "text" and part["text"] for part in content or ()]
    return "".join(f"\n{text}" if LAST_LINE.match(text) else text for text in texts if text).strip()


def wait_after(error: Exception, attempt: int) -> float:
    """Return the seconds to wait before trying again: what the endpoint asks, or infinity if no wait would help."""
    if isinstance(error, openai.APIStatusError) and (error.status_code in (408, 409, 429) or error.status_code >= 500):
        headers = error.response.headers
        with suppress(KeyError, ValueError):
            return max(0, float(headers["retry-after-ms"]) / 1000)
        with suppress(KeyError, ValueError):
            return max(0, float(headers["retry-after"]))
        with suppress(KeyError, ValueError):
            return max(0, parsedate_to_datetime(headers["retry-after"]).timestamp() - time.time())
    elif not isinstance(error, openai.APIConnectionError):
        return math.inf
    return min(2**attempt, 32) / 4


@cache
def client() -> openai.OpenAI:
    try:
        return openai.OpenAI(max_retries=0)  # its own retries would know nothing of --move-time
    except openai.OpenAIError:
        raise turnloom.UsageError("set OPENAI_API_KEY, to any text if the endpoint needs no key") from None
