"""`causalplan:profile=paper`: the agent as it was published."""

from typing import Any

from causal.errors import InputError
from planner.chefs.base import Chef, Seat
from planner.chefs.causalplan import CAUSALPLAN_OPTIONS, GAMMA, MODEL, CausalPlan, causal_name
from planner.chefs.deliberate import DELIBERATE_OPTIONS, SWITCH, Deliberate
from planner.chefs.spec import Option, between, one_of
from planner.decision import Decision, Question
from planner.llm.prompt import describe
from planner.paper.facts import fact_groups
from planner.paper.grounding import ground
from planner.paper.method import Method
from planner.paper.planning import causal_backup
from planner.paper.training import PAPER_SIZE, Training

PROFILE_OPTIONS = {
    **DELIBERATE_OPTIONS,
    **CAUSALPLAN_OPTIONS,
    "profile": one_of("default", "paper"),
    "scoring": one_of("sampled", "exact"),
    "samples": between(1, 50, int),
    "prompts": between(1, 2, int),
    "analyst": MODEL,
    "backup": SWITCH,
    "source": Option("a chef's name, human or llm", str.lower),
    "buffer": between(400, PAPER_SIZE[0], int),
    "iterations": between(1, PAPER_SIZE[1], int),
}
ABOUT_TEXT = ("prompts", "analyst", "tokens", "memory", "k")
ABOUT_TRAINING = ("source", "buffer", "iterations")


class PaperPlan(Deliberate):
    """`gamma` and `sca` are as in `CausalPlan`."""

    def __init__(
        self,
        seat: Seat,
        gamma: float = GAMMA,
        sca: str | None = None,
        llm: str | None = None,
        scoring: str = "sampled",
        source: str = Training.source,
        buffer: int | None = None,
        iterations: int | None = None,
        memory: str = "recent",
        k: int = 1,
        **method: Any,
    ) -> None:
        super().__init__(seat, Method("paper", **method), llm, memory, k)
        self.gamma, self._exact = gamma, scoring == "exact"
        training = Training(source, buffer, iterations)
        self.sca = causal_name(sca, lambda: seat.models.paper_causal(seat.kitchen, training))
        model = seat.models.causal(self.sca)
        if model and not set(model.facts) <= {fact for group in fact_groups(seat.kitchen) for fact in group}:
            raise InputError(
                f"The causal model {sca!r} reads facts that profile=paper does not have in this kitchen. "
                "Use one of that profile, from a kitchen with as many pots."
            )

    def ask(self) -> Question:
        prompt = (describe if self._exact else ground)(
            self.seat.kitchen, self.moment.view.state, self.seat.index
        )
        return self.question(prompt, self.gamma, self.sca, slow=not self._exact)

    def fall_back(self, question: Question, cause: str) -> Decision:
        return causal_backup(question, self.seat.models.causal(question.sca), cause)


def check_profile(options: dict[str, Any]) -> None:
    """Refuse an option that would have no effect, so that no result is mislabelled with it."""
    idle = {}
    if options.get("profile") != "paper":
        idle = dict.fromkeys(options.keys() - {*CAUSALPLAN_OPTIONS, "profile"}, "needs profile=paper")
    elif options.get("scoring") == "exact":
        idle = dict.fromkeys(ABOUT_TEXT, "has no effect with scoring=exact, which generates no text")
    elif options.get("prompts") == 1:
        idle = {"analyst": "needs prompts=2"}
    if options.get("sca", "shuffled").lower() != "shuffled":
        idle = dict.fromkeys(ABOUT_TRAINING, "has no effect beside sca, which names the model to use") | idle
    for option in options:
        if option in idle:
            raise InputError(f"The option {option!r} of causalplan {idle[option]}.")


def make_causalplan(seat: Seat, profile: str = "default", **options: Any) -> Chef:
    return (PaperPlan if profile == "paper" else CausalPlan)(seat, **options)
