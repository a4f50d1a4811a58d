"""What the lab's pages fetch or download."""

from typing import Any

import orjson
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404
from django.utils.http import content_disposition_header
from django.utils.text import slugify
from django.views.decorators.cache import never_cache
from django.views.decorators.gzip import gzip_page

from webapp.core.visitors import visitor_of
from webapp.lab import files, shelf
from webapp.lab.forms import stored
from webapp.lab.intervention import intervene
from webapp.lab.jobs import start_once, status_of
from webapp.lab.models import Job
from webapp.lab.report import comparison_of, examples_of, stored_report
from webapp.lab.scenes import number
from webapp.rooms.wire import encode


def answer(message: dict[str, Any]) -> HttpResponse:
    return HttpResponse(encode(message), content_type="application/json")


def study(entry: shelf.Entry) -> dict[str, Any]:
    """See that a report is being made, and say how that goes."""
    job = start_once(Job.Kind.STUDY, {"name": entry.name, "stock": entry.stock}, entry.kitchen)
    return {"pending": status_of(job)}


@never_cache
@gzip_page
def report(request: HttpRequest, name: str) -> HttpResponse:
    """With `?resample`, stability is worked out too: `resampling` says so until it is there."""
    entry = shelf.find(name, visitor_of(request))
    if not (found := stored_report(name)):
        return answer(study(entry))
    resampling = None
    if "resample" in request.GET and not found[1]:
        resampling = status_of(start_once(Job.Kind.RESAMPLE, {"name": name}, None))
    return answer({"report": orjson.Fragment(found[0]), "resampling": resampling})


@gzip_page
def moments(request: HttpRequest, name: str) -> HttpResponse:
    return answer({"moments": examples_of(name, request.GET.get("fact", ""), request.GET.get("skill", ""))})


@never_cache
def decision(request: HttpRequest, name: str) -> HttpResponse:
    entry = shelf.find(name, visitor_of(request))
    stored(entry)
    return answer(intervene(entry, request.GET))


@never_cache
@gzip_page
def difference(request: HttpRequest, name: str, other: str) -> HttpResponse:
    first, second = (shelf.find(one, visitor_of(request)) for one in (name, other))
    if waits := [study(entry) for entry in (first, second) if not entry.stored]:
        return answer(waits[0])
    return answer({"report": comparison_of(first.load(), second.load())})


def job_status(job: Job) -> dict[str, Any]:
    model = job.model and shelf.stored_entry(job.model).json()
    return {**status_of(job), "url": job.get_absolute_url(), "title": job.title, "model": model}


def job_at(token: str) -> Job:
    shown = Job.objects.exclude(kind__in=[Job.Kind.STUDY, Job.Kind.RESAMPLE])
    return get_object_or_404(shown.select_related("model").defer("upload", "model__data"), token=token)


@never_cache
def status(request: HttpRequest, token: str) -> HttpResponse:
    return answer(job_status(job_at(token)))


def download(request: HttpRequest, name: str, kind: str) -> HttpResponse:
    if kind not in files.TYPES:
        raise Http404
    entry = shelf.find(name, visitor_of(request))
    stored(entry)
    content: str | bytes
    if kind == "safetensors":
        content = files.write_model(entry.load(), entry.title, entry.kitchen)
    else:
        measure = "probability" if request.GET.get("measure") == "probability" else "strength"
        threshold, indirect = number(request.GET, "threshold", 0, 1), request.GET.get("indirect") != "0"
        content = files.export_text(entry.load(), kind, measure, threshold, indirect)
    response = HttpResponse(content, content_type=files.TYPES[kind])
    filename = f"{slugify(entry.title)[:60] or 'model'}.{kind}"
    response["Content-Disposition"] = str(content_disposition_header(True, filename))
    return response
