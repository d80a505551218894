"""What the audit cannot show of the Bayes exercises: their statistics, margins and notations."""

import numpy as np
import pytest
from helpers import code_grader, typed_result
from scipy.stats import binom

from lemmata.checker.audit.code import graded
from lemmata.exercises.bayes._chance import TAIL, plausible_wins
from lemmata.exercises.bayes._gaussian_classes import FLOOR, best, log_joint

GAMES = """
import random
def monty_hall(trials, doors, switch, rng):
    def won(draw=random.randrange):
        missed = draw(doors) > 0
        return missed and draw(doors - 2) == 0 if switch else not missed
    return {wins} / trials
"""


@pytest.mark.parametrize(("games", "chance"), [(1, 2 / 3), (75, 2 / 3), (101, 0.02), (7001, 3 / 8)])
def test_plausible_wins_cut_exactly_the_tails(games, chance):
    wins, law = plausible_wins(games, chance), binom(games, chance)
    assert law.cdf(wins[0] - 1) <= TAIL < law.cdf(wins[0])
    assert law.sf(wins[-1]) <= TAIL < law.sf(wins[-1] - 1)


def test_right_simulations_fail_less_than_once_in_a_billion():
    cases = code_grader("monty-hall-simulation").suite.cases
    pools = {(case["trials"], case["doors"], case["switch"]) for case in cases}
    assert 2 * TAIL * (len(cases) + len(pools)) < 1e-9


@pytest.mark.parametrize(
    ("wins", "score", "mistakes"),
    [
        ("sum(won() for _ in range(trials))", 1, []),
        ("sum(won() for _ in range(1, trials))", 0.8, ["one-game-short"]),
        ("(random.seed(0) or sum(won() for _ in range(trials)))", 0.8, []),
    ],
)
def test_games_are_judged_together(wins, score, mistakes, sandbox):
    result = graded(code_grader("monty-hall-simulation"), sandbox, GAMES.format(wins=wins))
    assert (result.score, result.mistakes) == (score, mistakes)


def test_no_allowed_floor_decides_a_label():
    for trial in code_grader("naive-bayes").suite.trials:
        X, y, Q = (trial.known[name] for name in "XyQ")
        largest = max(1, *(rows.var(axis=0).max() for rows in [X, *(X[y == c] for c in set(y))]))
        assert np.array_equal(best(log_joint(X, y, Q, FLOOR * largest)), trial.known["winners"])


@pytest.mark.parametrize("variance", ["x.var(ddof=1)", "statistics.variance(x.tolist())"])
def test_a_nan_and_an_error_on_one_value_are_one_mistake(variance, sandbox):
    source = f"import statistics\ndef gaussian_mle(x):\n    return x.mean(), {variance}\n"
    assert graded(code_grader("gaussian-mle"), sandbox, source).mistakes == ["unbiased-variance"]


@pytest.mark.parametrize("answer", ["1/112", "9/1008", "0.0089", "0.893%", "8.9e-3"])
def test_the_disease_test_takes_any_notation(answer):
    assert typed_result("disease-test", posterior=answer).status == "correct"


@pytest.mark.parametrize(
    ("answer", "mistakes"), [("0.009", []), ("0.00901", ["odds-for-probability"])]
)
def test_one_figure_is_not_taken_for_the_odds(answer, mistakes):
    result = typed_result("disease-test", posterior=answer)
    assert (result.status, result.mistakes) == ("wrong", mistakes)


@pytest.mark.parametrize("ending", ["θ = 4/7", "4/7 = θ", "θ = 8/14 = 4/7"])
def test_the_score_equation_counts_as_a_step(ending):
    working = f"8/θ - 6/(1 - θ) = 0\n  {ending}"
    assert typed_result("coin-map", map=working, mle="0.7").status == "correct"
