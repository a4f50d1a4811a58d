"""Who is in a class: finding it by its code, joining it and being removed."""

import re
import unicodedata

from django.db import transaction
from django.http import HttpRequest

from causal.errors import InputError
from webapp.classes import limits
from webapp.classes.models import CODE_LENGTH, NICKNAME_LENGTH, Classroom, Student
from webapp.core.visitors import visitor_of

JOINERS = "\u200c\u200d"  # invisible, but part of Persian words and of many emoji


def find_class(request: HttpRequest, typed: str) -> Classroom:
    """Past the quota a right guess is refused like a wrong one, except to those who have joined already."""
    code = re.sub(r"[\W_]", "", typed).upper()
    found = Classroom.objects.filter(code=code).first()
    if found and found.students.filter(visitor=visitor_of(request)).exists():
        return found
    limits.WRONG_CODES.check(request)
    if found is None:
        limits.WRONG_CODES.spend(request)
        raise InputError(
            f"No class has that code. It is the {CODE_LENGTH} letters on your instructor's screen."
        )
    return found


def read_nickname(typed: str) -> str:
    nickname = " ".join(unicodedata.normalize("NFC", typed[:1000]).split())
    if not _as_read(nickname):
        raise InputError("Type a nickname.")
    if len(nickname) > NICKNAME_LENGTH:
        raise InputError(f"A nickname has at most {NICKNAME_LENGTH} characters.")
    if not all(sign.isprintable() or sign in JOINERS for sign in nickname):
        raise InputError("That nickname has an invisible character in it. Type it afresh.")
    return nickname


def _as_read(nickname: str) -> str:
    """The same for two nicknames that differ only in case, width or joiners."""
    return re.sub(f"[{JOINERS}]", "", unicodedata.normalize("NFKC", nickname)).casefold().strip()


@transaction.atomic
def admit(classroom: Classroom, visitor: str, typed: str) -> Student:
    # The lock makes those who join at the same moment take turns for nicknames and places.
    classroom = Classroom.objects.select_for_update().get(pk=classroom.pk)
    if known := classroom.students.filter(visitor=visitor).first():
        return known
    if classroom.locked:
        raise InputError("This class is locked. Ask your instructor to unlock it.")
    taken = list(classroom.students.filter(removed=False).values_list("nickname", flat=True))
    if len(taken) >= limits.STUDENTS:
        raise InputError(f"This class is full: it takes {limits.STUDENTS} students. Tell your instructor.")
    nickname = read_nickname(typed)
    if _as_read(nickname) in map(_as_read, taken):
        raise InputError("Someone in this class has that nickname. Choose another.")
    return classroom.students.create(visitor=visitor, nickname=nickname)


def remove(student: Student) -> None:
    """Deleting their games ends the one in play, and keeps them all out of what is learned next."""
    Student.objects.filter(pk=student.pk).update(removed=True, nickname="")
    student.games.all().delete()
    student.classroom.announce()
