"""The explainable agent: a language model proposes skills, and a causal model reweights them."""

from planner.chefs.base import Seat
from planner.chefs.skilled import Skilled
from planner.chefs.spec import Option, between, one_of
from planner.choice import decide
from planner.decision import Decision, Question
from planner.labelling import Moment
from planner.llm.prompt import describe

GAMMA = 0.5
# A visitor writes these options, so `llm` can switch the language model off but never name one.
CAUSALPLAN_OPTIONS = {
    "gamma": between(0, 1),
    "sca": Option("a stored causal model's name, shuffled or none", str),
    "llm": one_of("none"),
}


class CausalPlan(Skilled):
    """`gamma` may be changed at any time, and acts on the next decision. `sca` names its causal model."""

    def __init__(
        self, seat: Seat, gamma: float = GAMMA, sca: str | None = None, llm: str | None = None
    ) -> None:
        super().__init__(seat)
        self.gamma = gamma
        self.llm = llm or seat.models.llm
        if sca is None:
            sca = seat.models.default_causal(seat.kitchen)
        elif sca.lower() == "shuffled":
            sca = f"shuffled:{seat.models.default_causal(seat.kitchen)}"
        self.sca = "none" if sca.lower() == "none" else sca
        seat.models.causal(self.sca)  # an unknown name is refused before the match begins

    def choose(self, moment: Moment) -> Question:
        state, seat = moment.view.state, self.seat.index
        prompt = describe(self.seat.kitchen, state, seat)
        return Question(state.step, seat, moment.facts, moment.faults, prompt, self.gamma, self.sca, self.llm)

    def backup(self, question: Question) -> Decision:
        return decide(question, self.seat.models.causal(question.sca), None, "late")
