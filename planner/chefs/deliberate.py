"""What both papers' agents share: they keep to a skill until it ends, remember, and may think slowly."""

import random
from dataclasses import replace

from planner.chefs.base import Seat
from planner.chefs.causalplan import MODEL
from planner.chefs.skilled import Skilled
from planner.chefs.spec import Option, between, one_of
from planner.decision import Decision, Question
from planner.kitchen.state import State
from planner.paper.facts import Tracker
from planner.paper.library import PRECONDITIONS
from planner.paper.memory import RETRIEVALS
from planner.paper.method import PAPER_TOKENS, Entry, Method
from planner.paper.reading import named_skill
from planner.skills import SKILLS

WAIT_STEPS = 5
NOT_OFFERED = {skill: "not one of the paper's skills" for skill in SKILLS if skill not in PRECONDITIONS}


SWITCH = Option("on or off", lambda text: bool(("off", "on").index(text.lower())))
DELIBERATE_OPTIONS = {
    "llm": MODEL,
    "tokens": between(8, PAPER_TOKENS, int),
    "memory": one_of(*RETRIEVALS),
    "k": between(0, 10, int),
}


class Deliberate(Skilled):
    """A subclass words the question in `ask`, and says in `fall_back` what it does with no answer."""

    def __init__(self, seat: Seat, method: Method, llm: str | None, memory: str, k: int) -> None:
        super().__init__(seat)
        self.llm = llm or seat.models.llm
        self.entries: list[Entry] = []
        self.tracker = Tracker(seat.kitchen, seat.index)
        self._method, self._retrieve, self._k = method, RETRIEVALS[memory], k
        self._facts: tuple[str, ...] = ()
        self._thinking = False
        self._waits_until = 0

    def ask(self) -> Question:
        raise NotImplementedError

    def fall_back(self, question: Question, cause: str) -> Decision:
        raise NotImplementedError

    def follow(self, state: State) -> None:
        self.moment, self._facts = self._observer.see(state), self.tracker.see(state)

    def observe(self, state: State) -> Question | None:
        self.follow(state)
        if self.tracker.mine or self.skill in self.moment.faults:
            self.skill, self._waits_until = "wait", 0
        if self._thinking or self.skill != "wait" or state.step < self._waits_until:
            return None
        self._thinking = True
        return self.ask()

    def question(
        self, prompt: str, gamma: float, sca: str, *, slow: bool, **changes: tuple[str, ...]
    ) -> Question:
        step, faults = self.moment.view.state.step, self.moment.faults | NOT_OFFERED
        method = replace(
            self._method,
            seed=random.Random(f"{self.seat.seed}/{step}").getrandbits(30),
            memory=tuple(self._retrieve(self.entries, prompt, self._k)),
            **changes,  # type: ignore[arg-type]
        )
        asked = Question(step, self.seat.index, self._facts, faults, prompt, gamma, sca, self.llm)
        return replace(asked, slow=slow and self.llm != "none", method=method.to_json())

    def backup(self, question: Question) -> Decision:
        return self.fall_back(question, "late")

    def verify(self, decision: Decision) -> Decision:
        if decision.skill not in self.moment.faults or decision.wasted:
            return decision
        return replace(self.fall_back(self.ask(), "stale"), thoughts=decision.thoughts, note=decision.note)

    def hear(self, decision: Decision) -> None:
        self._thinking = False
        self.skill = "wait" if decision.wasted else decision.skill
        self._waits_until = decision.step + (1 if decision.wasted else WAIT_STEPS)
        if decision.thoughts and decision.via == "mix" and not decision.wasted:
            intention = named_skill(decision.said("Intention")) or ""
            self.entries.append(Entry(decision.prompt, decision.said("Analysis"), intention, decision.skill))
