"""The agent's score with every partner in the five kitchens, with 95% intervals.

Run it from the checkout: python -m benchmarks.strength --published FOLDER
"""

from benchmarks.strength_play import ITSELF, interval, models_for, options, print_head, print_row, row
from planner.kitchen.layout import KITCHENS


def main() -> None:
    parser = options(__doc__, episodes=20)
    parser.add_argument("--chef", default="causalplan")
    arguments = parser.parse_args()
    models = models_for(arguments)
    published = list(models.store.partner_names())[::-1]

    def show(title: str, kitchens: list[list[int]]) -> list[list[int]]:
        print_row([title, *map(interval, kitchens), interval(*kitchens)])
        return kitchens

    def measure(chef: str, partner: str) -> list[list[int]]:
        return show(f"{chef} with {partner}", row(chef, partner, arguments, models))

    print_head("Team", *(kitchen.title for kitchen in KITCHENS.values()), "Mean")
    if published:
        first, second = (measure(arguments.chef, partner) for partner in published)
        show(f"{arguments.chef} with both", [a + b for a, b in zip(first, second, strict=True)])
    for partner in ("bc", ITSELF, "random", "stay"):
        measure(arguments.chef, partner)
    for chef in published:
        measure(chef, "bc")


if __name__ == "__main__":
    main()
