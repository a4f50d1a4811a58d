"""Search the teacher's settings: each game draws every one from two values, and a regression follows.

All games count towards every setting, so twenty settings take no more games than one.
Run it from the checkout: python -m benchmarks.strength_search view.PARKED=4:9 controller.DELAY=0:0.7 ...
"""

import importlib
import itertools
import random

import numpy as np

from benchmarks.strength_play import STEPS, models_for, options, print_head, print_row
from planner.control.lookahead import outlook
from planner.kitchen.layout import KITCHENS
from planner.match import Setup, play


def put(name: str, text: str) -> None:
    path, constant = name.split(".")
    module = importlib.import_module(f"planner.control.{path}")
    getattr(module, constant)  # a misspelt name is an error, not a setting with no effect
    setattr(module, constant, float(text) if "." in text else int(text))
    if path == "lookahead":
        outlook.cache_clear()


def main() -> None:
    parser = options(__doc__, episodes=30)
    parser.add_argument("settings", nargs="+", metavar="MODULE.NAME=A:B", help="constants in planner/control")
    parser.set_defaults(seed=1000)
    arguments = parser.parse_args()
    models, rng = models_for(arguments), random.Random(arguments.seed)
    settings = dict(setting.split("=") for setting in arguments.settings)
    cells = list(itertools.product(KITCHENS.values(), [*models.store.partner_names(), "bc"], (0, 1)))
    design, points = [], []
    for episode, cell in itertools.product(range(arguments.episodes), cells):
        kitchen, partner, seat = cell
        draws = [rng.randrange(2) for _ in settings]
        for (name, values), draw in zip(settings.items(), draws, strict=True):
            put(name, values.split(":")[draw])
        chefs = (partner, "expert") if seat else ("expert", partner)
        points.append(play(Setup(kitchen, chefs, STEPS, arguments.seed, episode), models).score)
        design.append([*draws, *(other == cell for other in cells)])
    x, y = np.array(design, dtype=float), np.array(points)
    effects = np.linalg.lstsq(x, y)[0]
    noise = np.std(y - x @ effects, ddof=x.shape[1])
    errors = noise * np.sqrt(np.diag(np.linalg.pinv(x.T @ x)))
    print_head("Setting", "Points that B gains over A")
    for setting, effect, error in zip(arguments.settings, effects, errors, strict=False):
        print_row([setting, f"{effect:+.1f} ± {1.96 * error:.1f}"])


if __name__ == "__main__":
    main()
