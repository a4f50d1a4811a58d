"""The limits on classes. docs/teach.md lists them."""

from webapp.core.limits import Quota

STUDENTS = 100  # in one class: the wall opens a socket for each, and browsers allow about 200
ROUNDS = 100  # of one class
CLASSES = 200  # of one instructor
SHORTEST_SECONDS, LONGEST_SECONDS = 5, 300  # of a round

# A full class behind one address may mistype its code five times each.
WRONG_CODES = Quota("wrong class codes", per_visitor=15, per_address=5 * STUDENTS, minutes=10)
JOINS = Quota("tries to join a class", per_visitor=30, per_address=10 * STUDENTS, minutes=10)
