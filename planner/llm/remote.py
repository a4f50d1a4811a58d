"""The back end for OpenAI-compatible servers, through the official client.

A server may repeat the key in what it says, so no error quotes a server, and replies are cleaned of it.
"""

import math
import os
import re
from collections import Counter
from collections.abc import Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from dataclasses import replace
from typing import Any
from urllib.parse import urlsplit

import openai

from planner.llm.backend import Chat, Sample, Sampling, messages, printable
from planner.llm.errors import ModelUnavailable
from planner.llm.prompt import LETTERS, QUIZ
from planner.llm.sources import Source

TIMEOUT = 60.0
RETRIES = 3  # the client backs off and tries again on 408, 429, 5xx, time-outs and lost connections
PARALLEL = 4
VOTES = 8  # samples counted where a server gives no log-probabilities
ON_TOPIC = 0.1  # the least probability that an answer to the quiz must put on its letters
CHARACTERS_A_TOKEN = 16
SECRET_LENGTH = 8  # a shorter key is a placeholder such as "x", and removing it would garble replies
# Servers refuse different optional parameters. After a refusal, the next of these is left out as well.
DISPENSABLE = (("extra_body",), ("n",), ("seed",), ("logprobs", "top_logprobs"))
HINTS = {
    401: "Check its key.",
    403: "Check its key.",
    404: "Check the model's name, and that the address ends in /v1.",
    429: "It limits the rate of requests.",
}


class RemoteModel:
    device = "remote"

    def __init__(self, source: Source, retries: int = RETRIES) -> None:
        self._source, self._left_out = source, 0
        try:
            address, timeout = (
                urlsplit(source.url),
                float(os.environ.get("CAUSALPLAN_LLM_TIMEOUT") or TIMEOUT),
            )
            sound = address.scheme in ("http", "https") and address.hostname and address.port != 0
        except ValueError:
            sound = False
        if not sound or address.username or address.password or address.query or not 0 < timeout < math.inf:
            raise ModelUnavailable(
                "A model's _URL must look like http://host:8000/v1, with any key in its _KEY, and "
                "CAUSALPLAN_LLM_TIMEOUT must be a number of seconds."
            )
        # Given no key, the client would send this server the OPENAI_API_KEY that is meant for another.
        key = source.key or "none"
        self._client = openai.OpenAI(base_url=source.url, api_key=key, timeout=timeout, max_retries=retries)

    def score(self, prompts: Sequence[str]) -> list[dict[str, float]]:
        """A server cannot score given text, so the skills are a multiple choice, answered in one token."""
        pool = ThreadPoolExecutor(PARALLEL)
        try:
            return list(pool.map(self._score, prompts))
        finally:
            pool.shutdown(cancel_futures=True)

    def generate(self, chat: Chat, sampling: Sampling) -> list[Sample]:
        samples: list[Sample] = []
        while (missing := sampling.count - len(samples)) > 0:  # many servers give one reply, whatever `n`
            with self._asking():
                choices = self._ask(chat, replace(sampling, count=missing, seed=sampling.seed + len(samples)))
                samples += [self._sample(choice, sampling.tokens) for choice in choices[:missing]]
        return samples

    def _score(self, prompt: str) -> dict[str, float]:
        chat, votes = [*QUIZ, prompt], Counter[str]()
        with self._asking():
            first = self._ask(chat, Sampling(tokens=1, top_p=1.0), top_logprobs=20)[0]
            alternatives = [top for token in _tokens(first)[:1] for top in token.top_logprobs or ()]
            weighted = [(top.token, math.exp(min(top.logprob, 0))) for top in alternatives]
        if not weighted:
            weighted = [(sample.text, 1 / VOTES) for sample in self.generate(chat, Sampling(VOTES, 4))]
        for text, weight in weighted:
            if found := re.match(r"\W*([A-Z])(?:$|[^\w\s']|\s*$)", text):
                votes[found[1]] += weight  # type: ignore[assignment]
        if not (total := sum(votes[letter] for letter in LETTERS.values())) >= ON_TOPIC:
            raise self._failure(
                "does not answer with one of the skills. Use a model that follows instructions."
            )
        return {skill: votes[letter] / total for skill, letter in LETTERS.items()}

    def _ask(self, chat: Chat, sampling: Sampling, **more: int) -> list[Any]:
        request: dict[str, Any] = {
            "model": self._source.model,
            "messages": messages(chat),
            "max_tokens": sampling.tokens,
            "temperature": sampling.temperature,
            "top_p": sampling.top_p,
            "extra_body": {"top_k": sampling.top_k},
            "n": sampling.count,
            "seed": sampling.seed,
            "logprobs": True,
            **more,
        }
        left_out = self._left_out
        while True:
            dropped = {name for names in DISPENSABLE[:left_out] for name in names}
            try:
                reply = self._client.chat.completions.create(
                    **{k: request[k] for k in request.keys() - dropped}
                )
                break
            except (openai.BadRequestError, openai.UnprocessableEntityError):
                if (left_out := left_out + 1) > len(DISPENSABLE):
                    raise
        self._left_out = left_out
        if not reply.choices:
            raise ValueError("no choices")
        return list(reply.choices)

    def _sample(self, choice: Any, tokens: int) -> Sample:
        text = printable(choice.message.content or "")
        if len(self._source.key) >= SECRET_LENGTH:
            text = text.replace(self._source.key, "…")
        log_prob = sum(float(token.logprob) for token in _tokens(choice)) if _tokens(choice) else math.nan
        return Sample(
            text[: tokens * CHARACTERS_A_TOKEN], min(log_prob, 0) if math.isfinite(log_prob) else None
        )

    @contextmanager
    def _asking(self) -> Iterator[None]:
        try:
            yield
        except openai.APITimeoutError:
            raise self._failure("did not answer in time. CAUSALPLAN_LLM_TIMEOUT sets the seconds.") from None
        except openai.APIConnectionError:
            raise self._failure("cannot be reached. Check that it runs, and its address and key.") from None
        except openai.APIStatusError as error:
            hint = HINTS.get(error.status_code, "Its own log may say why.")
            raise self._failure(f"answered with status {error.status_code}. {hint}") from None
        # The client hands over a reply of any shape unchecked.
        except (openai.OpenAIError, AttributeError, LookupError, TypeError, ValueError):
            raise self._failure("did not answer with a chat completion. Check its address and key.") from None

    def _failure(self, what: str) -> ModelUnavailable:
        return ModelUnavailable(f"The server of the language model {self._source.model!r} {what}")


def _tokens(choice: Any) -> list[Any]:
    return list(choice.logprobs.content or ()) if choice.logprobs else []
