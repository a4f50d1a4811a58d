"""What each model adds: the score with the causal model shuffled or absent, and at other gammas.

Run it from the checkout: python -m benchmarks.strength_controls --published FOLDER
"""

from benchmarks.strength_play import ITSELF, interval, models_for, options, print_head, print_row, row

CHEFS = (
    "causalplan",
    "causalplan:sca=shuffled",
    "causalplan:sca=none",
    "causalplan:llm=none",
    "causalplan:gamma=0.75",
    "expert",
)


def main() -> None:
    arguments = options(__doc__, episodes=5).parse_args()
    models = models_for(arguments)
    partners = [*models.store.partner_names()[::-1], "bc", ITSELF]
    print_head("Chef", *(f"with {partner}" for partner in partners), "Mean")
    for chef in CHEFS:
        rows = [row(chef, partner, arguments, models) for partner in partners]
        everything = [kitchen for kitchens in rows for kitchen in kitchens]
        print_row([f"`{chef}`", *(interval(*kitchens) for kitchens in rows), interval(*everything)])


if __name__ == "__main__":
    main()
