"""The admin's pages and exports on a real server that stores 20,000 matches, all in one batch.

python -m benchmarks.experiments_scale

One match of each pairing is played, and stands in for all of that pairing's episodes.
"""

import tempfile
import time
import urllib.request
from statistics import median

import psutil

from tests.servers import ROOT, Site, listens, until

FILL = """
from dataclasses import replace
from django.conf import settings
from django.db import transaction
from django.test import Client
from tests.webapp.experiments.batches import play_all
from tests.webapp.experiments.chefs import warm_cache
from webapp.core.database import prepare_database
from webapp.core.store import DatabaseStore
from webapp.experiments import batches, forms, models
from webapp.rooms.models import new_token

prepare_database()
warm_cache(DatabaseStore(), settings.LLM)
chefs = "causalplan:sca=none,gamma=0.5", "causalplan:sca=none,gamma=1"
small = replace(forms.DEFAULT, listed=chefs, episodes=1, steps=200)
real = play_all(batches.create_batch(small))
large = batches.create_batch(replace(small, episodes=200))
played = [(job, job.match, job.match.segments.get().data) for job in real.jobs.all()]
with transaction.atomic():
    large.jobs.all().delete()
    for episode in range(200):
        for job, match, _ in played:
            match.pk, match.token, match.episode = None, new_token(), episode
            job.pk, job.batch, job.episode = None, large, episode
        StoredMatch.objects.bulk_create(match for _, match, _ in played)
        Segment.objects.bulk_create(Segment(match=match, position=0, data=data) for _, match, data in played)
        for job, match, _ in played:
            job.match = match
        models.Job.objects.bulk_create(job for job, _, _ in played)
    batches.settle(large)
client = Client()
client.force_login(User.objects.create_superuser("researcher"))
print(StoredMatch.objects.count(), f"causalplan_session={client.session.session_key}")
"""
BATCH = "experiments/batch/2"
PAGES = (
    "rooms/storedmatch/",
    "rooms/storedmatch/?q=proxy%3D3&kitchen=counter_circuit&o=-6",
    "rooms/storedmatch/?p=400",
    "experiments/batch/",
    "experiments/batch/add/",
    f"{BATCH}/change/",
    f"{BATCH}/matches/?sort=best",
    "core/llmscore/",
    "status/",
)
EXPORTS = (
    f"{BATCH}/files/matches.csv",
    "rooms/storedmatch/export/matches.jsonl",
    f"{BATCH}/files/decisions.csv",
    f"{BATCH}/files/decisions.jsonl",
    f"{BATCH}/files/trajectories.json",
)
EXPORT_SECONDS = 20  # the larger ones run to gigabytes


def main() -> None:
    with tempfile.TemporaryDirectory() as data:
        site = Site(data, "--no-workers", PYTHONPATH=str(ROOT))
        count, cookie = site.shell(FILL).split()
        print(f"{int(count):,} stored matches")
        opener = urllib.request.build_opener()
        opener.addheaders = [("Cookie", cookie)]
        site.start(wait=False)
        try:
            until(lambda: listens(site.port))
            server = psutil.Process(site.process.pid)
            for page in PAGES:
                _time_page(opener, f"{site.url}/admin/", page, server)
            for export in EXPORTS:
                _watch_export(opener, f"{site.url}/admin/", export, server)
        finally:
            site.stop()


def _time_page(opener: urllib.request.OpenerDirector, admin: str, page: str, server: psutil.Process) -> None:
    def load() -> float:
        began = time.perf_counter()
        with opener.open(admin + page) as response:
            assert response.url == admin + page
            response.read()
        return 1000 * (time.perf_counter() - began)

    load()
    before, times = sum(server.cpu_times()[:2]), [load() for _ in range(10)]
    cpu = 100 * (sum(server.cpu_times()[:2]) - before)
    print(f"{page:62} median {median(times):4.0f} ms, worst {max(times):4.0f} ms, CPU {cpu:4.0f} ms")


def _watch_export(
    opener: urllib.request.OpenerDirector, admin: str, path: str, server: psutil.Process
) -> None:
    began, size, memory = time.monotonic(), 0, [server.memory_info().rss]
    with opener.open(admin + path) as response:
        while (piece := response.read(2**18)) and time.monotonic() < began + EXPORT_SECONDS:
            size += len(piece)
            memory.append(server.memory_info().rss)
    early, peak = ((max(part) - memory[0]) / 1e6 for part in (memory[: len(memory) // 4 + 1], memory))
    print(
        f"{path:46} {'first' if piece else 'all'} {size / 1e6:.0f} MB in {time.monotonic() - began:.0f} s; "
        f"the server grew {early:.0f} MB in the first quarter, {peak:.0f} MB in all"
    )


if __name__ == "__main__":
    main()
