import pytest
from django.contrib.auth.models import Group, User
from django.test import Client

from webapp.staff.groups import create_groups


@pytest.fixture
def signed_in(db):
    """A client for a new user with these groups."""
    create_groups()  # an earlier test may have flushed the database

    def sign_in(*groups, staff=True):
        user, client = User.objects.create_user(f"user{User.objects.count()}", is_staff=staff), Client()
        user.groups.set(Group.objects.get(name=name) for name in groups)
        client.force_login(user)
        return client

    return sign_in
