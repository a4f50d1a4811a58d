import pytest
from django.contrib.auth.models import User
from django.utils import timezone

from planner.kitchen.layout import KITCHENS
from tests.webapp.experiments.batches import body
from webapp.classes.models import Classroom, Game, Learning, Round, Student
from webapp.core.models import Process
from webapp.core.store import keep_causal_model
from webapp.lab.models import Job
from webapp.rooms.opening import open_room

pytestmark = pytest.mark.django_db


def test_an_instructor_sees_no_game_or_model_of_another_instructors_class(signed_in):
    own = signed_in("Instructors")
    classroom = Classroom.objects.create(instructor=User.objects.get(), title="Biology")
    Process.beat("web1", "web", {})
    match = open_room(KITCHENS["cramped_room"], ("human", "stay"), "student", owner="web1")
    Game.objects.create(
        student=Student.objects.create(classroom=classroom, visitor="student", nickname="Sam"),
        round=Round.objects.create(classroom=classroom, number=1, starts_at=timezone.now()),
        match=match,
    )
    model = keep_causal_model(b"", "Biology", "a class", None)
    for learned in (model, None):
        Learning.objects.create(classroom=classroom, job=Job.objects.create(model=learned))
    anyones = keep_causal_model(b"", "From a visitor", "a CSV", None)

    for client, allowed in ((own, True), (signed_in("Researchers"), True), (signed_in("Instructors"), False)):
        models = client.get("/admin/core/causalmodel/").text
        seen = [
            match.token in client.get("/admin/rooms/storedmatch/").text,
            match.token in client.get(f"/admin/rooms/storedmatch/{match.pk}/change/").text,
            match.token in body(client.get("/admin/rooms/storedmatch/export/matches.csv")),
            match.token in client.get("/admin/status/").text,
            model.name in models,
        ]
        assert seen == [allowed] * 5
        assert anyones.name in models
