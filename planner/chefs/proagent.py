"""`proagent`: a language model alone, which reasons about its partner and checks its own plans."""

from dataclasses import replace
from typing import Any

from planner.chefs.base import Intent, Seat
from planner.chefs.deliberate import DELIBERATE_OPTIONS, SWITCH, Deliberate
from planner.chefs.spec import between
from planner.decision import Decision, Question
from planner.kitchen.state import State
from planner.paper.grounding import ground
from planner.paper.memory import Beliefs
from planner.paper.method import Method
from planner.paper.proagent import random_backup
from planner.paper.reading import named_skill

PROAGENT_OPTIONS = {"level": between(1, 3, int), "verificator": SWITCH, **DELIBERATE_OPTIONS}


class ProAgent(Deliberate):
    def __init__(
        self, seat: Seat, llm: str | None = None, memory: str = "recent", k: int = 1, **method: Any
    ) -> None:
        super().__init__(seat, Method("proagent", **method), llm, memory, k)
        self.beliefs = Beliefs()

    def follow(self, state: State) -> None:
        super().follow(state)
        if self.tracker.partners:
            self.beliefs.witness(self.tracker.partners)

    def ask(self) -> Question:
        scene = ground(self.seat.kitchen, self.moment.view.state, self.seat.index)
        return self.question(scene, 1.0, "none", slow=True, revisions=tuple(self.beliefs.revisions))

    def fall_back(self, question: Question, cause: str) -> Decision:
        return random_backup(question, self.seat.seed + question.step, cause)

    def hear(self, decision: Decision) -> None:
        super().hear(decision)
        if self._method.level == 3:
            self.beliefs.expect(named_skill(decision.said("Intention")))

    def intent(self) -> Intent:
        return replace(super().intent(), guess=self.beliefs.guess)
