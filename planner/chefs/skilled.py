"""What every chef that plays by skills shares: it watches, is told a skill, and carries it out."""

from planner.chefs.base import Chef, Intent, Seat
from planner.control.controller import Controller
from planner.decision import Decision, Question
from planner.kitchen.state import Action, State
from planner.labelling import Moment, Observer


class Skilled(Chef):
    """At each decision point `choose` either sets `skill` or returns the question whose answer will."""

    moment: Moment

    def __init__(self, seat: Seat) -> None:
        self.seat = seat
        self.skill = "wait"
        self._observer = Observer(seat.kitchen, seat.index, seat.steps)
        self._controller = Controller(seat.seed)

    def choose(self, moment: Moment) -> Question | None:
        raise NotImplementedError

    def observe(self, state: State) -> Question | None:
        self.moment = self._observer.see(state)
        return self.choose(self.moment) if self.moment.deciding else None

    def hear(self, decision: Decision) -> None:
        self.skill = decision.skill

    def act(self, state: State) -> Action:
        return self._controller.act(self.moment.view, self.skill)

    def intent(self) -> Intent:
        return Intent(*self._controller.route(self.moment.view), self._observer.partner.guess)
