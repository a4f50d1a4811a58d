"""What every language-model back end offers."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple, Protocol

# Turns of a conversation: the user's first and last, the model's in between. There is no system
# turn, because Gemma's chat template refuses one.
Chat = Sequence[str]


@dataclass(frozen=True)
class Sampling:
    """The defaults are Table A5's. A temperature of 0 takes the likeliest token."""

    count: int = 1
    tokens: int = 256
    temperature: float = 1.0
    top_k: int = 50
    top_p: float = 0.9
    seed: int = 0


class Sample(NamedTuple):
    text: str
    log_prob: float | None  # of the whole text; None from a server that gives no log-probabilities


class LanguageModel(Protocol):
    """Both methods raise `ModelUnavailable` rather than return a made-up answer."""

    device: str  # "cpu", "cuda:N" or "remote"

    def score(self, prompts: Sequence[str]) -> list[dict[str, float]]:
        """For each situation, a probability for every skill."""

    def generate(self, chat: Chat, sampling: Sampling) -> list[Sample]:
        """`sampling.count` replies."""


def messages(chat: Chat) -> list[dict[str, str]]:
    return [{"role": ("user", "assistant")[turn % 2], "content": text} for turn, text in enumerate(chat)]


def printable(text: str) -> str:
    """Generated text without the control characters and lone surrogates that databases and JSON refuse."""
    return "".join(char for char in text.replace("\t", " ") if char.isprintable() or char == "\n").strip()
