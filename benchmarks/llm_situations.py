"""The ablations that are about generated text, on one fixed sample of situations from real play.

OMP_NUM_THREADS=1 python -m benchmarks.llm_situations [SITUATIONS] [MODEL]
"""

import random
import sys
import time

from benchmarks.llm_play import decision_points
from planner.chefs.deliberate import NOT_OFFERED
from planner.decision import Question
from planner.kitchen.layout import KITCHENS
from planner.models import Models
from planner.paper.grounding import ground
from planner.paper.method import Method

METHODS = {
    "ProAgent, level 1": Method("proagent", level=1, verificator=False),
    "ProAgent, level 2 (one prompt)": Method("proagent", level=2, verificator=False),
    "ProAgent, level 3": Method("proagent", level=3, verificator=False),
    "ProAgent, level 2, Verificator": Method("proagent", level=2, tokens=48),
    "Two prompts, 1 sample": Method("paper", samples=1, backup=False),
    "Two prompts, 8 samples": Method("paper", samples=8, backup=False),
}


def main(count: str = "20", llm: str = "alias:small") -> None:
    kitchen, models = KITCHENS["cramped_room"], Models()
    points = random.Random(0).sample(decision_points(kitchen, "bc", 2, seed=0), int(count))
    print(f"| Method | Valid, of {count} | The expert's skill | CPU seconds each |\n|---|---|---|---|")
    for title, method in METHODS.items():
        valid, agreed, start = 0, 0, time.process_time()
        for seed, (_, moment, advice) in enumerate(points):
            scene, faults = ground(kitchen, moment.view.state, moment.view.seat), moment.faults | NOT_OFFERED
            settings = method.to_json() | {"seed": seed}
            decision = models.answer(Question(0, 0, (), faults, scene, 1.0, "none", llm, True, settings))
            own = decision.via == "mix" and not decision.wasted
            valid, agreed = valid + own, agreed + (own and decision.skill == advice)
        print(
            f"| {title} | {valid} | {agreed} | {(time.process_time() - start) / len(points):.1f} |",
            flush=True,
        )


if __name__ == "__main__":
    main(*sys.argv[1:])
