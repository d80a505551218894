"""Invented records for the reports to present."""

import io
import random
from html.parser import HTMLParser

from rich.console import Console

from lemmata.reference.plots import Boundary, Figure, Panel, Points
from lemmata.reports.record import (
    Counterexample,
    Credit,
    Excerpt,
    ExerciseInfo,
    ExerciseResult,
    FileRecord,
    MistakeInfo,
    PartResult,
    Results,
    StudentResult,
)

STATEMENT = r"""Write `neuron(w, x)`, which returns

$$y = \begin{cases} 1 & \text{if } \mathbf{w}^\top \mathbf{x} > 0 \\ 0 & \text{otherwise} \end{cases}$$

| $x_1$ | $x_2$ | $y$ |
|---|---|---|
| 0 | 1 | 0 |
"""  # noqa: E501
MISTAKES = {
    "fires-at-zero": MistakeInfo(
        "Fires when the sum is zero", "The unit fires only if $s > 0$. Look at your `>=`."
    ),
    "no-bias": MistakeInfo("Leaves out the bias", "The sum starts from $w_0$."),
}
CODE = '''def neuron(w, x):
    """One threshold unit."""
    total = w[0]  # the bias
    for weight, value in zip(w[1:], x):
        total += weight * value
    return 1 if total >= 0 else 0
'''


def info(id, title="A threshold unit"):
    return ExerciseInfo(id, title, "neurons", "code", STATEMENT, 2, MISTAKES, cases=120)


def gate_figure(weights=(-1, 1, 1)):
    layers = [
        Points([[0, 0], [0, 1], [1, 0]], "should be 0"),
        Points([[1, 1]], "should be 1", series=1),
        Points([[0, 1], [1, 0]], "yours is wrong here", ringed=True),
        Boundary(weights, "your boundary", series=1, shaded=True),
    ]
    panel = Panel(layers, "", "x₁", "x₂", (-0.5, 1.5), (-0.5, 1.5), equal_axes=True)
    return Figure("Your unit fires on the shaded side of the line.", [panel])


def correct(id):
    return ExerciseResult(id, "correct", 2, 2, code=[Excerpt("work.py", 3, CODE)])


def slip(id, mistakes=("fires-at-zero",), behaviour="", code=CODE):
    return ExerciseResult(
        id,
        "wrong",
        1.5,
        2,
        list(mistakes),
        "Your function is right except on the boundary.",
        [Credit("Right where $s \\ne 0$", 1.5, 1.5), Credit("Silent when $s = 0$", 0, 0.5)],
        Counterexample(
            "neuron(np.array([-1, 1, 1]), np.array([0, 1]))",
            "1",
            "0",
            "The sum is $-1 + 0 + 1 = 0$, which is not positive.",
            failing=14,
        ),
        [Excerpt("work.ipynb, cell 3", 11, code, 16, "returned 1")],
        figure=gate_figure(),
        behaviour=behaviour,
    )


def typed(id):
    parts = [
        PartResult("value", r"What is $\sigma(0)$?", "correct", 0.5, 0.5, "1/2", r"\frac{1}{2}"),
        PartResult(
            "derivative",
            r"Find $\sigma'(x)$.",
            "wrong",
            0,
            1,
            "exp(-x)/(1+exp(-x))",
            r"\frac{e^{- x}}{1 + e^{- x}}",
            "At x = 0 yours is 0.5, but the derivative is 0.25.",
            expected=r"\frac{e^{- x}}{\left(1 + e^{- x}\right)^{2}}",
            explanation="Apply the chain rule to $(1 + e^{-x})^{-1}$.",
        ),
        PartResult(
            "short", "Now use $s$.", "unreadable", 0, 0.5, "s*(1-s))", "", "Unmatched bracket.", 7
        ),
    ]
    return ExerciseResult(id, "wrong", 0.5, 2, parts=parts)


def bare(id, status, message="", score=0):
    return ExerciseResult(id, status, score, 2, message=message)


def student(id, *exercises, name="", **more):
    score, most = sum(e.score for e in exercises), sum(e.max_score for e in exercises)
    more.setdefault("files", [FileRecord("work.py", "9f86d081" * 8)])
    return StudentResult(id, score, most, list(exercises), name, **more)


def run(*students, notes=()):
    ids = dict.fromkeys(result.id for each in students for result in each.exercises)
    return Results(
        title="Week 1",
        graded_at="2027-01-02T09:05:00+00:00",
        versions={"lemmata": "0.1.0", "numpy": "2.4.6"},
        sandbox="Landlock and seccomp",
        exercises=[info(id, f"The {id} exercise") for id in ids],
        students=list(students),
        notes=list(notes),
    )


def large_class(students, exercises):
    chance = random.Random(0)
    kinds = {
        correct: 60,
        slip: 15,
        lambda id: slip(id, ["no-bias"]): 5,
        lambda id: slip(id, [], str(int(chance.expovariate(0.3)))): 8,
        typed: 3,
        lambda id: bare(id, "missing"): 6,
        lambda id: bare(id, "timeout", "It ran out of time."): 2,
        lambda id: bare(id, "review", "The checker could not decide."): 1,
    }

    def work():
        chosen = chance.choices(list(kinds), list(kinds.values()), k=exercises)
        return (kind(f"unit-{number}") for number, kind in enumerate(chosen))

    return run(*(student(f"s{n:04}", *work(), name=f"Zoë {n}") for n in range(students)))


def printed(show, *arguments, width=80):
    console = Console(file=io.StringIO(), width=width, color_system=None)
    show(console, *arguments)
    return console.file.getvalue()


class Page(HTMLParser):
    """A page's elements, and the text that a reader sees."""

    def __init__(self, html):
        super().__init__()
        self.elements, self.pieces = [], []
        self.feed(html)
        self.text = " ".join("".join(self.pieces).split())

    def handle_starttag(self, tag, attrs):
        self.elements.append((tag, dict(attrs)))
        self.pieces.append(" " * (tag in ("td", "th", "dd", "dt", "p", "div", "li")))

    def handle_data(self, data):
        if not self.elements or self.elements[-1][0] not in ("style", "script"):
            self.pieces.append(data)

    def all(self, tag):
        return [attributes for name, attributes in self.elements if name == tag]
