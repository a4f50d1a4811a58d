from xml.etree import ElementTree

import pytest

from tests.webapp.experiments.batches import AGENT, MINE, made_up, new_batch, play_all
from webapp.experiments.figures import figures
from webapp.experiments.intervals import estimate_of
from webapp.experiments.results import Results, sweeps
from webapp.experiments.tables import latex, markdown, tables
from webapp.rooms.records import stored_record

pytestmark = pytest.mark.django_db


def test_a_failed_match_is_reported_and_is_no_zero():
    results = Results(made_up(lambda job: [[100, 120], [None, 80]][job.seat][job.episode]))
    [cell] = results.cells()
    assert (cell["episodes"], cell["mean_score"], cell["failed"]) == (3, 100, 1)
    assert (cell["mean_score_seat0"], cell["mean_score_seat1"]) == (110, 80)
    assert tables(results)["cross-play"].lines()[1] == ["expert", "100.0 ± 49.7 (1 failed)"]


def test_with_no_finished_match_there_is_no_score_and_figures_still_draw():
    results = Results(made_up(lambda job: None, chefs=["causalplan"], sweep={"gamma": [0, 1]}))
    assert [cell["mean_score"] for cell in results.cells()] == [None, None]
    assert all("<svg" in draw() for draw in figures(results, tables(results)).values())


def test_self_play_counts_each_game_once_in_the_interval():
    batch = made_up(lambda job: 20 * job.episode, partners=["expert"], episodes=4)
    score = Results(batch).of(chef=0).score
    assert (score.count, score.mean, score.margin) == (8, 30, estimate_of([0, 20, 40, 60]).margin)


def test_differences_pair_the_same_seeds_and_drop_half_pairs():
    def score(job):
        if (job.chef, job.kitchen, job.seat, job.episode) == (0, 0, 0, 0):
            return None
        return 100 * job.episode + 40 * job.seat + job.chef * (20 + 20 * job.kitchen)

    batch = made_up(score, chefs=["expert", "random"], layouts=["cramped_room", "counter_circuit"])
    assert Results(batch).differences(0) == {
        (1, 0): estimate_of([20] * 3),
        (1, 1): estimate_of([40] * 4),
        (1, None): estimate_of([20] * 3 + [40] * 4),
    }
    assert Results(batch, kitchen=1).differences(1)[0, None].mean == -40


def test_the_figures_beside_the_score_are_the_chefs_in_either_seat(warm):
    batch = play_all(new_batch(chefs=[AGENT, f"{AGENT},llm=none"], partners=["stay"]))
    made = [one for job in batch.jobs.filter(chef=0) for one in stored_record(job.match).decisions]
    invalid = sum(not max(one.candidates, key=lambda skill: skill.p_llm).valid for one in made)
    rates, without_llm = (Results(batch).of(chef=chef).rates for chef in (0, 1))
    assert 0 < rates["invalid_proposals"] == invalid / len(made)
    assert (rates["work_share"], rates["backups"], without_llm["backups"]) == (1, 0, 1)
    assert rates["idle"] < 1
    assert rates["decision_ms"] > 0
    assert batch.made_with["llm"] == ["HuggingFaceTB/SmolLM2-135M-Instruct"]


def test_chefs_that_differ_in_one_number_make_a_curve():
    chefs = "causalplan:gamma=1", "expert", "causalplan:gamma=0.25", "causalplan:gamma=1,sca=none"
    [sweep] = sweeps(chefs)
    assert (sweep.option, sweep.curves) == ("gamma", {"causalplan": [(0.25, 2), (1, 0)]})


def test_bars_are_drawn_to_scale():
    results = Results(made_up(lambda job: 50 + 100 * job.chef, chefs=["expert", "random"]))
    svg = ElementTree.fromstring(figures(results, tables(results))["kitchens"]())
    short, long = (float(bar.get("width")) for bar in svg.findall("{*}rect"))
    assert long == pytest.approx(3 * short, rel=1e-3)


def test_a_users_name_stays_text_in_tables_and_figures():
    name = "<b>a|b</b> & 5%_\\x"
    results = Results(made_up(lambda job: 20, layouts=[name], kitchens={name: MINE}, partners=["stay"]))
    made = tables(results)
    assert markdown(made["kitchens"]).splitlines() == [
        r"| Chef | \<b\>a\|b\</b\> \& 5%\_\\x |",
        "| --- | ---: |",
        "| expert | 20.0 ± 0.0 |",
    ]
    assert r"\textless{}/b\textgreater{} \& 5\%\_\textbackslash{}x \\" in latex(made["kitchens"])
    assert name in ElementTree.fromstring(figures(results, made)["kitchens"]()).itertext()
