from webapp.core.store import keep_causal_model
from webapp.core.visitors import COOKIE, visitor_of
from webapp.lab.models import Job
from webapp.staff.privacy import models_for


def test_an_instructor_sees_their_own_edited_models_and_not_a_colleagues(rf, django_user_model):
    request = rf.get("/")
    request.user = django_user_model.objects.create_user("instructor", is_staff=True)
    request.COOKIES[COOKIE] = "own"
    original = keep_causal_model(b"", "Original", "", None)
    for title, visitor in {"Own": visitor_of(request), "Theirs": "colleague"}.items():
        edited = keep_causal_model(b"", title, "", None, visitor=visitor)
        Job.objects.create(kind=Job.Kind.EDIT, order={}, parent=original, model=edited, visitor=visitor)
    assert {model.title for model in models_for(request)} == {"Original", "Own"}
