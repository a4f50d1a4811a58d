"""Graph recovery on generated tables, beside PC, GES and L1 logistic regression.

    pip install -r benchmarks/requirements.txt
    python -m benchmarks.causal_recovery [--tables 4] [--timeout 60] [--methods sca l1 ...]

Times are CPU seconds on one thread, without imports. Each method runs in a process of its own.
"""

import argparse
import multiprocessing
import os
import time
from collections.abc import Callable
from functools import partial

import numpy as np
from rich.console import Console
from rich.table import Table as Report

from benchmarks.causal_tables import POLICIES, f1, generate
from causal.compare import difference
from causal.table import Floats, Table

Method = Callable[[Table], Floats]  # -> (actions, facts): each edge's sign, 0 for none


def sca() -> Method:
    from causal.learn import learn

    def run(table: Table) -> Floats:
        signs = np.zeros((len(table.actions), len(table.facts)))
        for edge in learn(table).edges():
            signs[table.action_index(edge.effect), table.column(edge.cause)] = np.sign(edge.strength)
        return signs

    return run


def l1() -> Method:
    from sklearn.linear_model import LogisticRegression

    def run(table: Table) -> Floats:
        """One regression an action, with the same bar on an edge's strength as ours."""
        signs = np.zeros((len(table.actions), len(table.facts)))
        x = table.x.astype(float)
        for a in range(len(table.actions)):
            fit = LogisticRegression(l1_ratio=1, C=0.05, solver="liblinear", random_state=0).fit(
                x, table.y == a
            )
            weights = fit.coef_[0]
            without = fit.decision_function(x)[:, None] - x * weights
            strength = (1 / (1 + np.exp(-without - weights)) - 1 / (1 + np.exp(-without))).mean(0)
            signs[a] = np.sign(strength) * (np.abs(strength) >= 0.03)
        return signs

    return run


def pc(test: str) -> Method:
    from causallearn.search.ConstraintBased.PC import pc as search

    return partial(_neighbours, lambda data: search(data, 0.01, test, show_progress=False).G.graph)


def ges() -> Method:
    from causallearn.search.ScoreBased.GES import ges as search

    return partial(_neighbours, lambda data: search(data, "local_score_BIC")["G"].graph)


def _neighbours(search: Callable[[Floats], Floats], table: Table) -> Floats:
    """A search for each action, over it and the facts. Any link counts, whichever way it points.

    In one search over all the actions, each would be explained by the others, as exactly one is taken.
    These methods give no signs, so a linear regression on the action's neighbours supplies them.
    """
    signs = np.zeros((len(table.actions), len(table.facts)))
    for a, taken in enumerate(np.eye(len(table.actions))[table.y].T):
        linked = search(np.column_stack([table.x, taken]))[-1, :-1] != 0
        x = np.column_stack([table.x[:, linked], np.ones(len(table))])
        signs[a, linked] = np.sign(np.linalg.lstsq(x, taken)[0][:-1])
    return signs


METHODS: dict[str, Callable[[], Method]] = {
    "sca": sca,
    "l1": l1,
    "pc": partial(pc, "fisherz"),
    "pc-chisq": partial(pc, "chisq"),
    "ges": ges,
}


def measure(name: str, kind: str, seed: int) -> tuple[float, float]:
    method, case = METHODS[name](), generate(kind, seed)
    start = time.process_time()
    signs = method(case.table)
    return f1(signs, case.truth), time.process_time() - start


def check(kind: str, seed: int) -> tuple[float, float]:
    """Our largest error in a strength, and the Jaccard index of two seeds' edges."""
    from causal.learn import learn

    case = generate(kind, seed)
    first, second = learn(case.table), learn(case.table, seed=1)
    return float(np.abs(first.strength - case.truth).max()), difference(first, second).jaccard


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--tables", type=int, default=4, help="for each kind of generator")
    parser.add_argument("--timeout", type=float, default=60, help="wall-clock seconds for a method and table")
    parser.add_argument("--methods", nargs="+", choices=METHODS, default=list(METHODS))
    options = parser.parse_args()
    os.environ.update(OMP_NUM_THREADS="1", OPENBLAS_NUM_THREADS="1", MKL_NUM_THREADS="1")
    cases = [(kind, seed) for kind in POLICIES for seed in range(options.tables)]
    report = Report("method", "finished", "mean F1", "worst F1", "median s", "slowest s")
    spawn = multiprocessing.get_context("spawn")
    for name in options.methods:
        results, pool = [], spawn.Pool(1)
        for case in cases:
            try:
                results.append(pool.apply_async(measure, (name, *case)).get(options.timeout))
                print(name, *case, "F1 {:.3f} in {:.2f} s".format(*results[-1]), flush=True)
            except multiprocessing.TimeoutError:
                print(name, *case, "timed out", flush=True)
                pool.terminate()
                pool = spawn.Pool(1)
        pool.terminate()
        scores, seconds = np.array(results or [(np.nan, np.nan)]).T
        figures = scores.mean(), scores.min(), np.median(seconds), seconds.max()
        report.add_row(name, f"{len(results)} of {len(cases)}", *(f"{figure:.3f}" for figure in figures))
    Console().print(report)
    if "sca" in options.methods:
        with spawn.Pool(1) as pool:
            errors, jaccards = np.array(pool.starmap(check, cases)).T
        print("sca, each table's largest error in a strength:", np.sort(errors).round(3))
        print("sca, Jaccard index between seeds:", np.sort(jaccards).round(3), f"mean {jaccards.mean():.3f}")


if __name__ == "__main__":
    main()
