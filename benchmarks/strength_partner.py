"""How often the partner model names a person's next skill, at each step of the human test games.

The lookups name the commonest next skill for the held item in the same kitchen's training games.
Run it from the checkout: python -m benchmarks.strength_partner
"""

from collections import Counter, defaultdict
from collections.abc import Iterator
from itertools import pairwise
from statistics import fmean

from benchmarks.strength_play import print_head, print_row
from planner.control.floor import floor_of
from planner.control.partner import Partner
from planner.kitchen.human import Split, human_games
from planner.kitchen.layout import KITCHENS, Kitchen
from planner.kitchen.state import Item
from planner.skills import finished_skill


def steps(kitchen: Kitchen, split: Split) -> Iterator[tuple[Item | None, int, str, str]]:
    """The held item, the seat, the model's guess and the skill that the person finished next."""
    for game in human_games(kitchen, split):
        for seat in (0, 1):
            partner, guesses = Partner(floor_of(kitchen), seat), []
            for before, after in pairwise(game.states):
                partner.watch(before)
                guesses.append(partner.guess.skill)
                if skill := finished_skill(kitchen, before, after, seat):
                    yield from ((before.bodies[seat].held, seat, guess, skill) for guess in guesses)
                    guesses = []


def accuracies(kitchen: Kitchen) -> list[float]:
    counts: defaultdict[object, Counter[str]] = defaultdict(lambda: Counter(["wait"]))
    for held, seat, _, skill in steps(kitchen, "train"):
        counts[held][skill] += 1
        counts[held, seat][skill] += 1
    lookup = {key: found.most_common(1)[0][0] for key, found in counts.items()}
    hits = [
        (lookup.get(held) == skill, lookup.get((held, seat)) == skill, guess == skill)
        for held, seat, guess, skill in steps(kitchen, "test")
    ]
    return [fmean(column) for column in zip(*hits, strict=True)]


def main() -> None:
    print_head("Kitchen", "Lookup on the held item", "And on the seat", "Partner model")
    rows = {kitchen.title: accuracies(kitchen) for kitchen in KITCHENS.values()}
    rows["Mean"] = [fmean(column) for column in zip(*rows.values(), strict=True)]
    for title, shares in rows.items():
        print_row([title, *(f"{share:.1%}" for share in shares)])


if __name__ == "__main__":
    main()
