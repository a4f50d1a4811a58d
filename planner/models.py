"""The causal and language models of one process, over a store that all processes share."""

from collections.abc import Callable, Sequence
from functools import lru_cache
from itertools import islice

from causal.errors import InputError
from causal.model import Model
from planner.choice import decide
from planner.decision import Decision, Question
from planner.kitchen.layout import Kitchen
from planner.llm.loading import load_scorer
from planner.llm.prompt import DEFAULT_MODEL, cache_name, likely_next
from planner.paper import planning, proagent
from planner.paper.method import Method
from planner.paper.training import Training
from planner.store import MemoryStore, Scores, Store

# Part of each default model's name: raise it when the facts or the teacher change, and they are learned anew.
RECIPE = 9
# On a GPU, a pass over this many more situations costs little more than a pass over one.
GPU_AHEAD = 32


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

    def paper_causal(self, kitchen: Kitchen, training: Training) -> str:
        """The name of a causal action matrix of the paper's profile, which is learned the first time."""
        name = training.model_name(kitchen)
        if self.store.causal_model(name) is None:
            self.learn_paper(kitchen, training)
        return name

    def learn_paper(
        self, kitchen: Kitchen, training: Training, progress: Callable[[int, int], None] | None = None
    ) -> None:
        from planner.paper.buffer import learn_matrix  # imports torch

        data = learn_matrix(kitchen, training, self, progress).to_bytes()
        self.store.add_causal_model(training.model_name(kitchen), data, kitchen, training.source)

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

    def score(self, llm: str, prompts: Sequence[str], ahead: int | None = None) -> None:
        """Put these prompts' scores in the store, and in the same pass up to `ahead` likely next ones."""

        def unscored(prompt: str) -> bool:
            return self.cached_scores(llm, prompt) is None

        if not (missing := list(filter(unscored, dict.fromkeys(prompts)))):
            return
        model = load_scorer(llm)
        if ahead is None:
            ahead = GPU_AHEAD if model.device.startswith("cuda") else 0
        likely = dict.fromkeys(
            near for prompt in missing for near in likely_next(prompt) if near not in missing
        )
        missing += islice(filter(unscored, likely), ahead)
        self.store.add_llm_scores(cache_name(llm), dict(zip(missing, model.score(missing), strict=True)))

    def think(self, question: Question) -> Decision:
        """Answer a slow question, which takes generated text."""
        method, llm = Method.from_json(question.method or {}), load_scorer(question.llm)
        if method.agent == "proagent":
            return proagent.plan(question, method, llm)
        analyst = load_scorer(method.analyst) if method.analyst else llm
        return planning.plan_from_text(question, method, self.causal(question.sca), llm, analyst)

    def answer(self, question: Question, *, wait: bool = True) -> Decision:
        """Decide. Without `wait`, whatever needs the language model to run gets a backup instead."""
        sca = self.causal(question.sca)
        if question.llm == "none":
            return decide(question, sca, None, "no_llm")
        if question.slow:
            return self.think(question) if wait else decide(question, sca, None, "late")
        if wait and self.cached_scores(question.llm, question.prompt) is None:
            self.score(question.llm, [question.prompt])
        scores = self.cached_scores(question.llm, question.prompt)
        if scores and question.method:
            return planning.plan_from_scores(question, Method.from_json(question.method), sca, scores)
        return decide(question, sca, scores)
