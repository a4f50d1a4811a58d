from planner.llm.errors import ModelUnavailable
from webapp.work import scoring
from webapp.work.scoring import Request


class Recorder:
    def __init__(self):
        self.passes = []

    def score(self, llm, prompts):
        if llm == "dead":
            raise ModelUnavailable("It is not there.")
        self.passes.append((llm, prompts))


def test_waiting_requests_share_a_pass_and_each_hears_its_own_outcome(monkeypatch):
    models, told = Recorder(), {}
    monkeypatch.setattr(scoring, "reply", told.__setitem__)
    waiting = [Request("m", ["a"], "one"), Request("dead", ["b"], "two"), Request("m", ["c", "d"], None)]
    scoring.score_together(models, waiting)
    assert models.passes == [("m", ["a", "c", "d"])]
    assert told == {"one": {"result": None}, "two": {"error": "It is not there."}}
