from webapp.classes.models import Round
from webapp.classes.rounds import end_round, is_due_to_end


def end_rounds_on_time() -> None:
    for round in filter(is_due_to_end, Round.objects.filter(running=True)):
        end_round(round)


CHORES = [end_rounds_on_time]
