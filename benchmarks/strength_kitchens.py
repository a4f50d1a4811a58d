"""The agent and its teacher, each with itself, in generated kitchens.

Run it from the checkout: python -m benchmarks.strength_kitchens
"""

import time
from statistics import fmean

from benchmarks.strength_play import ITSELF, models_for, options, print_head, print_row, scores
from planner.control.floor import floor_of
from planner.kitchen.generate import generate


def main() -> None:
    parser = options(__doc__, episodes=1)
    parser.add_argument("--kitchens", type=int, default=30)
    arguments = parser.parse_args()
    models = models_for(arguments)
    print_head("Kitchen", "Size", "Pots", "Rooms", "CPU s to learn", "causalplan", "Its worst", "expert")
    agent, teacher = [], []
    for seed in range(arguments.seed, arguments.seed + arguments.kitchens):
        kitchen = generate(seed)
        start = time.process_time()
        models.default_causal(kitchen)
        seconds = time.process_time() - start
        agent.append(scores(kitchen, "causalplan", ITSELF, arguments, models))
        teacher.append(fmean(scores(kitchen, "expert", ITSELF, arguments, models)))
        shape = f"{kitchen.width}x{kitchen.height}", len(kitchen.start.pots), 1 + floor_of(kitchen).apart
        print_row([seed, *shape, f"{seconds:.1f}", fmean(agent[-1]), min(agent[-1]), teacher[-1]])
    mean = fmean(map(fmean, agent))
    print(f"\nSoup in every game of {sum(min(games) > 0 for games in agent)} of {len(agent)} kitchens.")
    print(f"causalplan {mean:.1f}, expert {fmean(teacher):.1f}: {mean / fmean(teacher):.1%}.")


if __name__ == "__main__":
    main()
