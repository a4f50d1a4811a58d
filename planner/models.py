"""The causal and language models of one process, over a store that all processes share."""

from collections.abc import Sequence
from functools import lru_cache

from causal.errors import InputError
from causal.model import Model
from planner.choice import decide
from planner.decision import Decision, Question
from planner.kitchen.layout import Kitchen
from planner.llm.prompt import DEFAULT_MODEL, cache_name
from planner.store import MemoryStore, Scores, Store

# Part of each default model's name: raise it when the facts or the teacher change, and they are learned anew.
RECIPE = 2


def default_model_name(kitchen: Kitchen) -> str:
    return f"default-{kitchen.key}-r{RECIPE}"


class Models:
    """Answers questions, learning and scoring whatever the store lacks."""

    def __init__(self, store: Store | None = None, llm: str = DEFAULT_MODEL) -> None:
        self.store = store or MemoryStore()
        self.llm = llm
        self.causal = lru_cache(maxsize=64)(self._load_causal)
        self._scores: dict[tuple[str, str], Scores] = {}

    def default_causal(self, kitchen: Kitchen) -> str:
        """The name of the kitchen's own causal model, which is learned the first time."""
        name = default_model_name(kitchen)
        if self.store.causal_model(name) is None:
            self.learn_default(kitchen)
        return name

    def learn_default(self, kitchen: Kitchen) -> None:
        from planner.teaching import learn_kitchen  # imports torch

        data = learn_kitchen(kitchen).to_bytes()
        self.store.add_causal_model(default_model_name(kitchen), data, kitchen, "expert")

    def _load_causal(self, name: str) -> Model | None:
        if name == "none":
            return None
        stored = name.removeprefix("shuffled:")
        data = self.store.causal_model(stored)
        if data is None:
            raise InputError(f"There is no causal model named {stored!r}.")
        model = Model.from_bytes(data)
        return model if stored == name else model.shuffled(0)

    def cached_scores(self, llm: str, prompt: str) -> Scores | None:
        if (llm, prompt) not in self._scores:
            if (scores := self.store.llm_scores(cache_name(llm), prompt)) is None:
                return None
            self._scores[llm, prompt] = scores
        return self._scores[llm, prompt]

    def score(self, llm: str, prompts: Sequence[str]) -> None:
        """Put these prompts' scores in the store."""
        from planner.llm.loading import load_scorer  # imports torch

        if missing := [prompt for prompt in prompts if self.cached_scores(llm, prompt) is None]:
            scores = load_scorer(llm).score(missing)
            self.store.add_llm_scores(cache_name(llm), dict(zip(missing, scores, strict=True)))

    def answer(self, question: Question, *, wait: bool = True) -> Decision:
        """Decide. Without `wait`, a prompt that has no scores yet gets a backup instead of the model."""
        sca = self.causal(question.sca)
        if question.llm == "none":
            return decide(question, sca, None, "no_llm")
        if wait and self.cached_scores(question.llm, question.prompt) is None:
            self.score(question.llm, [question.prompt])
        return decide(question, sca, self.cached_scores(question.llm, question.prompt))
