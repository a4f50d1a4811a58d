"""Where learned and imported things are kept. The site keeps them in its database."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Protocol

from planner.kitchen.layout import Kitchen

Scores = Mapping[str, float]


class Store(Protocol):
    """The first value stored under a key is final, so that results do not depend on who came first."""

    def causal_model(self, name: str) -> bytes | None: ...

    def add_causal_model(self, name: str, data: bytes, kitchen: Kitchen, source: str) -> None: ...

    def llm_scores(self, model: str, prompt: str) -> Scores | None: ...

    def add_llm_scores(self, model: str, scores: Mapping[str, Scores]) -> None:
        """Keep each prompt's scores."""

    def partner_names(self) -> list[str]: ...

    def partner_weights(self, name: str, kitchen: Kitchen) -> bytes | None: ...


@dataclass
class MemoryStore:
    """A store that lasts as long as the process."""

    models: dict[str, bytes] = field(default_factory=dict)
    scores: dict[tuple[str, str], Scores] = field(default_factory=dict)
    partners: dict[str, dict[Kitchen, bytes]] = field(default_factory=dict)

    def causal_model(self, name: str) -> bytes | None:
        return self.models.get(name)

    def add_causal_model(self, name: str, data: bytes, kitchen: Kitchen, source: str) -> None:
        self.models.setdefault(name, data)

    def llm_scores(self, model: str, prompt: str) -> Scores | None:
        return self.scores.get((model, prompt))

    def add_llm_scores(self, model: str, scores: Mapping[str, Scores]) -> None:
        for prompt, scored in scores.items():
            self.scores.setdefault((model, prompt), scored)

    def partner_names(self) -> list[str]:
        return sorted(self.partners)

    def partner_weights(self, name: str, kitchen: Kitchen) -> bytes | None:
        return self.partners.get(name, {}).get(kitchen)
