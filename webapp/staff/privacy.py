"""A class is its instructor's: of other staff, only researchers and administrators see its games."""

from django.db.models import Q, QuerySet
from django.http import HttpRequest

from webapp.classes.models import Game, Learning
from webapp.core.models import CausalModel
from webapp.core.visitors import visitor_of
from webapp.lab.models import Job
from webapp.rooms.models import StoredMatch

SEES_ALL = "experiments.view_batch"


def matches_for(request: HttpRequest) -> QuerySet[StoredMatch]:
    if request.user.has_perm(SEES_ALL):
        return StoredMatch.objects.all()
    others = Game.objects.exclude(round__classroom__instructor=request.user.pk)
    return StoredMatch.objects.exclude(pk__in=others.values("match"))


def models_for(request: HttpRequest) -> QuerySet[CausalModel]:
    if request.user.has_perm(SEES_ALL):
        return CausalModel.objects.all()
    others = Learning.objects.exclude(classroom__instructor=request.user.pk).filter(job__model__isnull=False)
    # A model made from another holds the same rows, which may be a class's.
    derived = Job.objects.filter(parent__isnull=False, model__isnull=False).exclude(
        visitor=visitor_of(request)
    )
    private = Q(pk__in=others.values("job__model")) | Q(pk__in=derived.values("model"))
    return CausalModel.objects.filter(Q(shared=True) | ~private)
