"""Exercises as courses set them: any values, classes, scenarios and rules about how."""

import numpy as np
import pandas as pd
import pytest
from helpers import optional
from hypothesis import strategies as st
from hypothesis.extra.pandas import column, data_frames, range_indexes

from lemmata.checker.audit.code import audit_code, graded
from lemmata.checker.audit.findings import Findings
from lemmata.checker.grading.code.code_grader import CodeGrader
from lemmata.checker.grading.code.suite import Suite
from lemmata.checker.submissions import Finder, read
from lemmata.checker.submissions.model import Submission
from lemmata.exercises import kit
from lemmata.exercises.kit import AtLeast, Check, CodeExercise, Mistake
from lemmata.exercises.kit.slips import AuthorSlip

NP = "import numpy as np\n"


@pytest.fixture
def mark(sandbox):
    def marked(exercise, source):
        return graded(CodeGrader(Suite.drawn(exercise, "tests"), 1, []), sandbox, source)

    return marked


def problems(exercise):
    findings = Findings(exercise.id)
    audit_code(exercise, [0], False, findings)
    return findings.problems


def remove_repeats(items: list[int]):
    """Keep the first of each item."""
    return list(dict.fromkeys(items))


def longest(words):
    if not words:
        raise ValueError("no words")
    return max(words, key=len)


def gradients(parameters, x):
    return {"W1": np.outer(parameters["W2"], x), "W2": parameters["W1"] @ x}


def network(rng):
    return {
        "parameters": {"W1": rng.normal(size=(2, 3)), "W2": rng.normal(size=2)},
        "x": rng.normal(size=3),
    }


def extremes(table):
    return pd.Series({"min": table["height"].min(), "max": table["height"].max()})


REPEATS = CodeExercise(solution=remove_repeats, inputs=st.lists(st.integers(0, 5)))
LONGEST = CodeExercise(solution=longest, inputs={"words": st.lists(st.text("ab12", max_size=4))})
GRADIENTS = CodeExercise(solution=gradients, inputs=network, checks=[Check("W2", part="W2")])
EXTREMES = CodeExercise(
    solution=extremes,
    inputs=data_frames([column("height", st.floats(0, 9), float)], index=range_indexes(1, 5)),
    cases=40,
)


def test_a_solution_and_its_inputs_are_enough():
    assert (REPEATS.id, REPEATS.title) == ("remove-repeats", "Remove repeats")
    assert REPEATS.full_statement.startswith("Write `remove_repeats(items)`. Keep the first")
    assert ">>> remove_repeats([" in REPEATS.full_statement


def test_a_list_arrives_as_a_list_if_it_is_annotated(mark):
    source = "def remove_repeats(x):\n    return [] if x == [] else sorted(set(x), key=x.index)"
    assert mark(REPEATS, source).status == "correct"


def test_text_stays_text_and_an_error_can_be_required(mark):
    right = "def longest(w):\n    assert type(w) is list\n    return max(w, key=len)"
    assert mark(LONGEST, right).status == "correct"
    result = mark(LONGEST, "def longest(w):\n    return max(w, key=len, default='')")
    assert "should raise ValueError" in result.message
    assert (result.counterexample.call, result.counterexample.expected) == (
        "longest([])",
        "raises ValueError",
    )


def test_a_difference_is_named_by_its_path(mark):
    result = mark(GRADIENTS, GRADIENTS.source.replace("np.outer(", "-np.outer("))
    assert result.score == 0.5 and 'result["W1"][0, 0] is ' in result.message


def test_a_series_is_compared_by_its_labels(mark):
    heading = "def extremes(t):\n    found = t['height'].agg(['max', 'min'])\n"
    assert mark(EXTREMES, f"{heading}    return found").status == "correct"
    swapped = mark(EXTREMES, f"{heading}    return found.set_axis(['min', 'max'])")
    assert swapped.score == 0 and 'result["min"] is' in swapped.message


class Centre:
    """Subtracts the mean of the data that it was fitted to."""

    def __init__(self, scale=1.0):
        self.scale = scale

    def fit(self, X):
        self.mean = self._mean(X)

    def _mean(self, X):
        return X.mean(axis=0)

    def transform(self, X):
        return self.scale * (X - self.mean)


def fit_then_transform(X, Centre, X_new):
    model = Centre(scale=2)
    model.fit(X)
    return {"mean": model.mean, "new": model.transform(X_new)}


def forward(x, w):
    return x * w, (x, w)


def backward(upstream, cache):
    x, w = cache
    return upstream * w, upstream * x


def swapped(upstream, cache):
    return upstream * cache[0], upstream * cache[1]


def there_and_back(forward, backward, x, w):
    out, cache = forward(x, w)
    return out, *backward(np.ones_like(out), cache)


CENTRE = CodeExercise(
    solution=Centre,
    scenario=fit_then_transform,
    inputs=lambda rng: {"X": rng.normal(size=(4, 2)), "X_new": rng.normal(size=(2, 2))},
    mistakes=[
        Mistake("refit", "Centres afresh", "Which mean?", edit={"- self.mean": "- X.mean(0)"})
    ],
)
LAYER = CodeExercise(
    solution=[forward, backward],
    scenario=there_and_back,
    returns=["out", "dx", "dw"],
    inputs=lambda rng: {"x": rng.normal(size=3), "w": rng.normal(size=3)},
    mistakes=[Mistake("swap", "Swaps them", "Which is which?", code={"backward": swapped})],
)


def test_a_class_has_a_starter_and_named_mistakes(mark):
    assert "def __init__(self, scale=1.0):" in CENTRE.starter and "_mean" not in CENTRE.starter
    assert mark(CENTRE, CENTRE.starter).status == "missing"
    assert mark(CENTRE, CENTRE.source.replace("- self.mean", "- np.mean(X, 0)") + NP).mistakes == [
        "refit"
    ]
    assert mark(CENTRE, CENTRE.source.replace("Centre", "Centerer")).reason == "misnamed"


def test_definitions_are_found_across_a_package_with_the_students_own_cache(sandbox):
    files = {
        "hw/nets/__init__.py": "",
        "hw/nets/cache.py": "class Cache:\n    def __init__(self, **kept): vars(self).update(kept)",
        "hw/nets/up.py": "from .cache import Cache\n"
        "def forward(x, w): return x * w, Cache(x=x, w=w)",
        "hw/nets/down/back.py": "from ..cache import *\ndef backward(d, c):\n"
        "    assert isinstance(c, Cache)\n    return d * c.w, d * c.x",
    }
    grader = CodeGrader(Suite.drawn(LAYER, "tests"), 1, [])

    def result():
        finder = Finder(read(Submission("s", {k: v.encode() for k, v in files.items()})))
        return grader.grade(finder, finder.find(*LAYER.names), sandbox)

    assert result().status == "correct"
    del files["hw/nets/down/back.py"]
    assert result().message == "No function called backward was found."


def classify(X, y, X_new):
    return (X_new[:, 0] > (X[y == 0, 0].mean() + X[y == 1, 0].mean()) / 2) * 1


def blobs(rng):
    y = np.arange(80) % 2
    X = rng.normal(size=(80, 2)) + 6 * y[:, None]
    order = rng.permutation(40) + 40
    return {"X": X[:40], "y": y[:40], "X_new": X[order], "labels": y[order]}


CLASSIFY = CodeExercise(
    solution=classify,
    inputs=blobs,
    cases=20,
    accepts=AtLeast(0.9, "accuracy", lambda got, labels: np.mean(got == labels)),
)


def test_training_is_judged_by_accuracy_on_labels_that_stay_outside(mark):
    assert mark(CLASSIFY, "def classify(X, y, Q): return Q.sum(1) > 6").status == "correct"
    result = mark(CLASSIFY, "def classify(*given): return [len(given) - 3] * 40")
    assert result.message == "The accuracy of classify is 0.5, but must be at least 0.9."


def unit(v):
    return v / np.sqrt(v @ v)


def scaled(x):
    return unit(x - x.sum() / len(x))


def with_rule(**fields):
    return CodeExercise(solution=scaled, inputs=lambda rng: rng.normal(size=4), cases=20, **fields)


UNIT = NP + "def unit(v): return v / np.linalg.norm(v)\ndef scaled(x):\n    "


@pytest.mark.parametrize(
    ("rule", "body", "words"),
    [
        (kit.no_loops(), "m = 0\n    for v in x: m += v / 4\n    return unit(x - m)", "loop"),
        (kit.no_loops(), "return unit(x - sum([v for v in x]) / 4)", "loop"),
        (kit.no_loops(), "return unit(x - sum(v for v in x) / 4)", "loop"),
        (kit.no_loops(), "return unit(np.vectorize(float)(x - x.mean()))", "np.vectorize"),
        (kit.unchanged(), "x -= x.mean()\n    return unit(x)", "changes its argument x"),
        (kit.exact_shapes(), "return unit(x - x.mean())[:, None]", "shape (4, 1)"),
        (kit.must_call("unit"), "return (x - x.mean()) / x.std() / 2", "must call unit"),
        (kit.without("np.mean"), "return unit(x - x.mean())", "numpy.mean"),
        (kit.without("np.mean"), "return unit(x - np.mean(x))", "numpy.mean"),
        (kit.without("sum"), "return unit(x - sum(x) / 4)", "uses sum"),
    ],
)
def test_a_rule_costs_its_share_or_everything(mark, rule, body, words):
    shared = with_rule(checks=[Check("Keeps the rule", 1, rule=rule), Check("Right", 3)])
    result = mark(shared, UNIT + body)
    assert result.score == 0.75 and words in result.message
    assert mark(with_rule(rules=[rule]), UNIT + body).score == 0
    unused_loop = "\n    for v in x: print(v)"
    keeping = "x.var(), np.std(x)\n    return unit(\n        x - x.sum() / 4\n    )"
    assert mark(shared, UNIT + keeping + unused_loop).score == 1


@pytest.mark.parametrize(
    "exercise", [REPEATS, LONGEST, GRADIENTS, EXTREMES, CENTRE, LAYER, CLASSIFY]
)
def test_the_audit_passes_them(exercise):
    assert not problems(exercise)


def test_tensors_and_modules(mark, tmp_path):
    optional("torch")
    from lemmata.exercises.bank import from_file

    (tmp_path / "net.py").write_text(
        """import torch
from torch import nn
from lemmata.exercises.kit import CodeExercise

def mse(p, t):
    return ((p - t) ** 2).sum() / len(p)

class Net(nn.Module):
    def __init__(self):
        super().__init__()
        self.layer = nn.Linear(3, 2)

    def forward(self, x):
        return self.layer(x).relu()

def with_weights(Net, x):
    net = Net()
    for each in net.parameters():
        each.data = torch.linspace(-1, 1, each.numel()).reshape(each.shape)
    torch.mean(net(x)).backward()
    return net(x), [each.grad for each in net.parameters()]

def vector(rng):
    return torch.tensor(rng.normal(size=3), dtype=torch.float32, requires_grad=True)

loss = CodeExercise(solution=mse, inputs=lambda r: (vector(r), vector(r)), banned=["torch.mean"])
net = CodeExercise(solution=Net, scenario=with_weights, inputs=vector, banned=["torch.mean"])
"""
    )
    loss, net = from_file(tmp_path / "net.py")
    assert mark(loss, "def mse(p, t): return (p - t).norm() ** 2 / 3").status == "correct"
    assert "torch.mean" in mark(loss, "def mse(p, t): return (p - t).square().mean()").message
    assert mark(net, net.source.replace(".relu()", ".clamp(min=0)")).status == "correct"
    assert "result[0][" in mark(net, net.source.replace(".relu()", "")).message


def uses_its_own(Centre, X):
    return fit_own(X)


def fit_own(X):
    return Centre().fit(X)


def an_object(x):
    return Centre()


@pytest.mark.parametrize(
    ("fields", "words"),
    [
        ({"solution": Centre.fit}, "`solution` is a method of Centre"),
        ({"solution": Centre}, "needs a `scenario`"),
        ({"solution": "scaled"}, "`solution` must be a function"),
        ({"solution": Centre, "scenario": unit}, "needs a parameter called Centre"),
        ({"solution": Centre, "scenario": uses_its_own}, "uses your own Centre"),
        ({"solution": an_object}, "an object of type Centre"),
        ({"inputs": 5}, "`inputs` must be"),
        ({"inputs": lambda rng: {"z": 1}}, "A case gives z, but scaled takes x"),
        ({"inputs": lambda rng: rng.gaussian()}, "`inputs` raised AttributeError"),
        ({"inputs": lambda rng: "text"}, "`solution` raised AttributeError on line"),
        ({"inputs": lambda rng: lambda: 1}, "Make it inside a `scenario`"),
        ({"examples": {"x": [1, 2]}}, "`examples` must be a list"),
        ({"banned": "numpy.mean"}, "`banned` must be a list"),
        ({"banned": ["for"]}, "no_loops()"),
        ({"banned": ["mean"]}, '"numpy.mean"'),
        ({"banned": ["numpy.maen"]}, "does not exist"),
        ({"banned": ["@"]}, "only packages and functions"),
        ({"rules": [kit.no_loops]}, "`rules` must be a list"),
        ({"integers": ["y"]}, "`integers` names y"),
        ({"returns": ["a", "b"]}, "names in `returns`"),
        ({"accepts": lambda result: True}, "`accepts` has a parameter called result"),
    ],
)
def test_an_authors_slip_names_the_field(fields, words):
    usual = {"solution": scaled, "inputs": lambda rng: rng.normal(size=4)}
    with pytest.raises(AuthorSlip) as slip:
        Suite.drawn(CodeExercise(**usual | fields), "tests")
    assert words in str(slip.value)
