"""CPU time: a step's facts, partner model and controller; a whole match; learning a kitchen's model.

Run it from the checkout: python -m benchmarks.strength_speed
"""

import time
from collections.abc import Callable
from functools import partial
from statistics import fmean

import planner.teaching  # noqa: F401  (torch is imported before anything is timed)
from benchmarks.strength_play import STEPS, models_for, options, print_head, print_row
from planner.chefs.base import Seat
from planner.chefs.expert import Expert
from planner.control.floor import floor_of
from planner.control.lookahead import outlook
from planner.kitchen.generate import generate
from planner.kitchen.layout import KITCHENS, Kitchen, published_name
from planner.kitchen.state import State
from planner.match import Setup, play, replay
from planner.models import Models


def seconds(work: Callable[[], object], *, cold: bool = False) -> float:
    if cold:
        floor_of.cache_clear()
        outlook.cache_clear()
    start = time.process_time()
    work()
    return time.process_time() - start


def follow(kitchen: Kitchen, states: list[State], models: Models) -> None:
    chef = Expert(Seat(kitchen, 0, 0, 0, models, STEPS))
    for state in states:
        chef.observe(state)
        chef.act(state)
        chef.intent()


def main() -> None:
    arguments = options(__doc__, episodes=5).parse_args()
    models = models_for(arguments)
    print_head("Kitchen", "ms a step, first match", "Later matches", "s a warm match", "s to learn")
    for kitchen in [*KITCHENS.values(), generate(arguments.seed, 20, 20)]:
        learning = seconds(partial(models.default_causal, kitchen), cold=True)
        chefs = "causalplan", "bc" if published_name(kitchen) else "causalplan"
        setups = [Setup(kitchen, chefs, STEPS, arguments.seed, n) for n in range(2 * arguments.episodes)]
        first, later = setups[: arguments.episodes], setups[arguments.episodes :]
        games = [list(replay(kitchen, play(setup, models).record.actions)) for setup in first]
        match = fmean(seconds(partial(play, setup, models)) for setup in later)
        steps = [
            seconds(partial(follow, kitchen, states, models), cold=not n) / len(states) * 1000
            for n, states in enumerate(games)
        ]
        title = kitchen.title if published_name(kitchen) else "Generated, 20x20"
        print_row([title, f"{steps[0]:.2f}", f"{fmean(steps[1:]):.2f}", f"{match:.2f}", f"{learning:.1f}"])


if __name__ == "__main__":
    main()
