"""Why the default profile departs from the paper: each causal model's best skill at the expert's decisions.

OMP_NUM_THREADS=1 python -m benchmarks.llm_departures [KITCHEN ...]
"""

import sys
from statistics import fmean

from causal.learn import learn
from causal.matrix import MatrixModel
from causal.model import Model
from causal.table import Table
from planner.chefs.expert import advise
from planner.kitchen.layout import KITCHENS, Kitchen
from planner.labelling import Observer
from planner.match import pairings, play, replay
from planner.models import Models
from planner.paper.facts import Tracker
from planner.paper.training import Training
from planner.skills import SKILLS

Point = tuple[set[str], set[str], str]  # the facts, the invalid skills, the expert's skill


def points(kitchen: Kitchen, seed: int) -> list[tuple[Point, Point]]:
    """The expert's decisions with the proxies, in the paper's facts and in ours."""
    found = []
    for setup in pairings(kitchen, ("expert", "bc"), 3, 400, seed, both_seats=True):
        seat = setup.chefs.index("expert")
        observer, tracker = Observer(kitchen, seat), Tracker(kitchen, seat)
        for state in replay(kitchen, play(setup, Models()).record.actions):
            moment, facts = observer.see(state), tracker.see(state)
            if moment.deciding:
                rest = set(moment.faults), advise(moment)
                found.append(((set(facts), *rest), (set(moment.facts), *rest)))
    return found


def judged(model: Model, tests: list[Point]) -> str:
    rows = []
    for facts, faults, advice in tests:
        scores = model.scores(facts)
        ranked = [*sorted(scores, key=scores.__getitem__, reverse=True), "wait"]
        rows.append((ranked[0] not in faults, next(s for s in ranked if s not in faults) == advice))
    return " | ".join(f"{fmean(column):.0%}" for column in zip(*rows, strict=True))


def main(*names: str) -> None:
    models = Models()
    print("| Kitchen | Causal model | Edges above 0.5 | Best is valid | Best valid is the expert's |")
    for kitchen in (KITCHENS[name] for name in names or ("cramped_room", "forced_coordination")):
        published = models.causal(models.paper_causal(kitchen, Training()))
        default = models.causal(models.default_causal(kitchen))
        assert published and default
        theirs, ours = map(list, zip(*points(kitchen, seed=1), strict=True))
        rows = [(facts, skill) for (facts, _, skill), _ in points(kitchen, seed=0)]
        relabelled = learn(Table.from_rows(published.facts, SKILLS, rows, published.groups))
        steps = {
            "The paper's": (published, theirs),
            "Our networks, B.1's labels": (learn(published.table), theirs),
            "Our networks, next skill as label": (relabelled, theirs),
            "The same, scored by Eq. 23": (MatrixModel.of(relabelled.table, relabelled.probability), theirs),
            "The default, with our facts": (default, ours),
        }
        for title, (model, tests) in steps.items():
            edges = f"{(model.probability > 0.5).sum()} of {model.probability.size}"
            print(f"| {kitchen.title} | {title} | {edges} | {judged(model, tests)} |", flush=True)
        print(f"({len(ours)} decisions)")


if __name__ == "__main__":
    main(*sys.argv[1:])
