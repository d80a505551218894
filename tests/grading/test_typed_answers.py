"""Marks and diagnoses of the typed core exercises."""

import pytest
from helpers import typed_result

BY_HAND, BY_PROGRAM = "(-0.2, 0.2, 0.1)", "(-0.3, 0.2, 0.1)"


@pytest.mark.parametrize(
    ("weights", "epochs", "score", "mistakes"),
    [
        (BY_HAND, "11", 1, []),
        ("b = -1/5, w1 = 1/5, w2 = 1/10", "11", 1, []),
        (BY_PROGRAM, "12", 1, []),
        ("[-0.29999999999999993, 0.2, 0.1]", "12.0", 1, []),
        ("array([-0.30000000000000004,  0.2,  0.1])", "12", 1, []),
        (BY_HAND, "12", 0.75, []),  # no one reading gives both
        (BY_PROGRAM, "11", 0.75, ["clean-pass-not-counted"]),
        (BY_HAND, "6", 0.75, ["bias-weight-starts-at-zero"]),
        ("(0.6, 0.4, 0.4)", "5", 0.25, ["bias-input-minus-one"]),
        ("(-0.2000001, 0.2, 0.1)", "11", 0.5, []),
    ],
)
def test_the_and_exercise_has_two_right_answers(weights, epochs, score, mistakes):
    result = typed_result("and-gate", weights=weights, epochs=epochs, needs_bias="yes")
    assert (result.score, result.mistakes) == (score, mistakes)
    assert (result.status == "correct") == (score == 1)


def test_the_feedback_says_why_hand_and_program_differ():
    weights = typed_result("and-gate", weights=BY_PROGRAM, epochs="12").parts[0]
    assert "exactly 0" in weights.explanation


@pytest.mark.parametrize(
    ("text", "status"),
    [
        ("Yes", "correct"),
        ("YES.", "correct"),
        ("true", "correct"),
        ("yes, because the line would pass through the origin", "correct"),
        ("no", "wrong"),
        ("yes, no", "wrong"),
        ("yes or no", "unreadable"),
        ("no idea", "unreadable"),
    ],
)
def test_a_choice_as_people_type_it(text, status):
    assert typed_result("and-gate", needs_bias=text).parts[2].status == status


@pytest.mark.parametrize(
    ("weights", "status"),
    [
        (BY_HAND, "correct"),
        ("-1.5, 1, 1", "correct"),
        ("[-1e6 1e6 1e-6]", "correct"),
        ("(-sqrt(2), 1, 1)", "correct"),
        (BY_PROGRAM, "wrong"),
        ("(0, 0, 0)", "wrong"),
        ("(-1, 1)", "unreadable"),
        ("(-1, w, w)", "unreadable"),
    ],
)
def test_any_weights_for_and(weights, status):
    assert typed_result("and-gate-any", weights=weights).status == status


@pytest.mark.parametrize(
    ("hidden", "output", "score"),
    [
        ("[[0, 1, -1], [0, -1, 1]]", "(0, 1, 1)", 1),
        ("(-0.5, 1, 1), (1.5, -1, -1)", "-1.5, 1, 1", 1),
        ("[[0, 1, -1], [0, -1, 1]]", "(0, 1, -1)", 0.5),
        ("[[0, 1, 0], [0, 0, 1]]", "(0, 1, 1)", 0),
    ],
)
def test_the_hidden_layer_for_xor_earns_its_own_share(hidden, output, score):
    assert typed_result("xor-network", hidden=hidden, output=output).score == score


def test_lagrange_conditions_in_any_order_scale_and_sign():
    conditions = "4 - x^2 - y^2 = 0, x/2 + lambda y = 0, y = -2 lambda x"
    result = typed_result("lagrange-circle", conditions=conditions, solutions="(±√2, ±√2)")
    assert [part.status for part in result.parts] == ["correct", "correct", "missing"]
    assert (result.status, result.score) == ("wrong", 0.8)


def test_two_different_answers_to_one_part_go_to_a_person():
    result = typed_result("sigmoid-derivative", derivative="1\nderivative = sigma(z) sigma(-z)")
    assert result.status == "review"


def test_a_misspelt_part_is_pointed_out():
    result = typed_result("sigmoid-derivative", derivitive="sigma(z) sigma(-z)")
    assert result.status == "unreadable"
    assert "derivitive" in result.message


@pytest.mark.parametrize(
    ("exercise", "part", "right", "others"),
    [
        ("conv-output-size", "side", ["14 x 14", "14×14", "14 by 14"], ["14 x 13", "13 x 13"]),
        ("novikoff-step", "bound", ["k <= (R/gamma)^2", "at most R²/γ²"], ["k >= (R/gamma)^2"]),
        ("novikoff-step", "bound", [r"$k \le R^2/\gamma^2$"], ["R <= (R/gamma)^2", "k < R/γ"]),
        ("step-too-long", "limit", ["eta < 0.2", "0 < η < 1/5"], ["eta > 0.2", "0.1 < η < 0.2"]),
        ("and-gate", "epochs", ["11 passes", "eleven", "after 11 epochs"], ["< 11", "n <= 11"]),
        ("xor-cycle", "epoch", ["3rd", "the third epoch", "epoch 3"], ["2nd", "point 3"]),
        ("disease-test", "posterior", ["1 in 112", "one out of 112"], ["1 in 111", "about 0.9%"]),
        ("knn-units", "query", ["(1.8 m, 64 kg)", "1.8m, 64kg"], ["1.8 cm, 64 kg", "1.8 kg, 64 m"]),
        ("mcp-design", "neuron", ["w = (1, 1, 1, -1), θ = 2.5"], ["w = (1, 1, 1, -1), bias = 2.5"]),
        ("lagrange-cusp", "point", ["(1, 2), lambda = 0"], ["(2, 1), lambda = 0"]),
        ("perceptron-rounding", "exact_rates", ["0.25, 0.375", "η = 1/4 and 3/8"], ["0.25, 0.2"]),
        ("gates-without-bias", "possible", ["OR, x1 but not x2", "b (OR), e"], ["b (NOR), e"]),
        (
            "gates-without-bias",
            "possible",
            ["b AND e"],
            ["b or e", "AND, OR, e", "AND and b and e"],
        ),
        ("double-descent", "training", ["0", "stays at 0"], ["0.5"]),
        ("rbf-inseparable", "remedy", ["soft margin", "A soft margin."], ["hard margin"]),
    ],
)
def test_an_answer_in_the_questions_own_words(exercise, part, right, others):
    def is_correct(text):
        marks = typed_result(exercise, **{part: text}).parts
        return next(mark.status for mark in marks if mark.name == part) == "correct"

    assert [text for text in right + others if is_correct(text)] == right


def test_labelled_rows_need_no_indentation():
    rows = "Iteration 1: -4, -4\nIteration 2: 0, 2\nIteration 3: -1, 0"
    assert typed_result("descent-by-hand", path=f"{rows}\nnote: done by hand").status == "correct"
