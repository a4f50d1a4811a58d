"""The explainable agent: a language model proposes skills, and a causal model reweights them."""

from collections.abc import Callable

from causal.errors import InputError
from causal.matrix import MatrixModel
from planner.chefs.base import Seat
from planner.chefs.skilled import Skilled
from planner.chefs.spec import Option, between
from planner.choice import decide
from planner.decision import Decision, Question
from planner.labelling import Moment
from planner.llm.prompt import describe
from planner.llm.sources import ALIAS, aliases

GAMMA = 0.5


def _read_alias(text: str) -> str:
    if text.lower() not in aliases():
        raise ValueError(text)
    return ALIAS + text.lower()


# A visitor writes these options, so they can pick one of the operator's models but never name one.
MODEL = Option("small, or an alias that the operator has set with CAUSALPLAN_MODEL_<ALIAS>", _read_alias)
CAUSALPLAN_OPTIONS = {
    "gamma": between(0, 1),
    "sca": Option("a stored causal model's name, shuffled or none", str),
    "llm": Option(
        f"none, {MODEL.allowed}", lambda text: "none" if text.lower() == "none" else _read_alias(text)
    ),
}


def causal_name(sca: str | None, default: Callable[[], str]) -> str:
    """What the option `sca` stands for. `default` names the kitchen's own model."""
    if sca is None:
        return default()
    if sca.lower() == "shuffled":
        return f"shuffled:{default()}"
    return "none" if sca.lower() == "none" else sca


class CausalPlan(Skilled):
    """`gamma` may be changed at any time, and acts on the next decision. `sca` names its causal model."""

    def __init__(
        self, seat: Seat, gamma: float = GAMMA, sca: str | None = None, llm: str | None = None
    ) -> None:
        super().__init__(seat)
        self.gamma = gamma
        self.llm = llm or seat.models.llm
        self.sca = causal_name(sca, lambda: seat.models.default_causal(seat.kitchen))
        if isinstance(seat.models.causal(self.sca), MatrixModel):  # an unknown name too is refused here
            raise InputError(f"The causal model {sca!r} is of the paper's profile. Add profile=paper.")

    def choose(self, moment: Moment) -> Question:
        state, seat = moment.view.state, self.seat.index
        prompt = describe(self.seat.kitchen, state, seat)
        return Question(state.step, seat, moment.facts, moment.faults, prompt, self.gamma, self.sca, self.llm)

    def backup(self, question: Question) -> Decision:
        return decide(question, self.seat.models.causal(question.sca), None, "late")
