import pytest
from django.contrib.auth.models import Permission, User
from django.test import Client

from tests.webapp.classes.people import RULES
from webapp.classes.models import Classroom


@pytest.fixture
def new_instructor(db):
    def signed_in(name):
        client = Client()
        client.user = User.objects.create_user(name, is_staff=True)
        client.user.user_permissions.set(Permission.objects.filter(content_type__app_label="classes"))
        client.force_login(client.user)
        return client

    return signed_in


@pytest.fixture
def teacher(new_instructor):
    return new_instructor("teacher")


@pytest.fixture
def classroom(teacher):
    teacher.post("/classes/open/", {**RULES, "title": "Causes 101"})
    return Classroom.objects.get()
