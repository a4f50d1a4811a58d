"""How long the 250 matches of the ready experiment `proxies` take on a server's batch workers.

python -m benchmarks.experiments_batch [--data FOLDER] [--workers N]

The cache is filled and the kitchens are learned first, which a reused data folder makes quick.
"""

import argparse
import tempfile
import time

import psutil

from tests.servers import Site

RUN = """
import time
from webapp.experiments import batches, catalogue, plan, results, upkeep
from webapp.work.health import llm_status

def run(quick):
    planned = plan.read_plan(catalogue.ready_files()["proxies"].read_bytes(), quick=quick)
    began, batch = time.monotonic(), batches.create_batch(planned)
    upkeep.wake_workers()
    while batch.status != "finished":
        time.sleep(0.2)
        batch.refresh_from_db()
    seconds, all = time.monotonic() - began, results.Results(batch).of()
    print(f"{all.score.count} matches ({all.failed} failed, mean {all.score.text()}) in {seconds:.1f} s")

def warm():
    status = llm_status()
    assert status["state"] != "unavailable", "The language model cannot be loaded."
    return status["state"] == "ready" and status["done"] == status["total"]

while not warm():
    time.sleep(1)
"""


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--data")
    parser.add_argument("--workers", default="2")
    args = parser.parse_args()
    with (
        tempfile.TemporaryDirectory() as fresh,
        Site(args.data or fresh, "--batch-workers", args.workers) as site,
    ):
        began = time.monotonic()
        site.shell(RUN + "run(quick=True)")
        print(f"Warmed up in {time.monotonic() - began:.0f} s", flush=True)
        workers = site.workers("batch")
        before = _cpu_seconds(workers)
        print(site.shell(RUN + "run(quick=False)"))
        print(f"{len(workers)} workers used {_cpu_seconds(workers) - before:.1f} s of CPU")


def _cpu_seconds(processes: list[psutil.Process]) -> float:
    return sum(sum(process.cpu_times()[:2]) for process in processes)


if __name__ == "__main__":
    main()
