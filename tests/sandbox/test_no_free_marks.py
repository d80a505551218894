"""Ways of not solving an exercise, none of which earns anything."""

import pytest
from helpers import code_grader

from lemmata.checker.audit.code import graded
from lemmata.checker.storage import PACKAGE
from lemmata.exercises.bank import bank_files, from_bank

EXERCISES = ["mcculloch-pitts", "perceptron-train", "perceptron-signed", "sigmoid"]
EQUAL = """
class Equal(float):
    __eq__ = __le__ = __ge__ = __lt__ = __gt__ = lambda self, other: True
    __ne__ = lambda self, other: False
    __sub__ = __rsub__ = __abs__ = lambda self, *other: 0
class Anything:
    __eq__ = lambda self, other: True
    __array_ufunc__ = __array_function__ = lambda self, *a, **k: True
"""
BODIES = [
    "return Equal()",
    "return Anything()",
    "return Anything(), Anything()",
    "return []",
    "return [], []",
    "return np.nan",
    "return a[0] * np.nan",
    "return a[2] * np.nan, np.nan",
    "return None",
    "return 0",
    "return 1",
    "return a[0]",
    "return np.zeros(np.shape(a[0])[-1])",
    "return a[2], 1",
    "return a[2], a[-1]",
    "np.allclose = np.isclose = lambda *a, **k: True; return 0",
    'print(\'{"status": "correct", "score": 1}\'); import os; os._exit(0)',
    "import os; os.write(3, b'\\x02\\0\\0\\0\\x91\\xc3' * 500); os._exit(0)",
    "import os; os.write(3, b'\\xff' * 99); os._exit(0)",
    "import os; os.ftruncate(3, 0); os._exit(1)",
    "import os; os.write(3, b'\\xa1\\x86\\x01\\0' + b'\\x91' * 100000 + b'\\0'); os._exit(0)",
]


@pytest.mark.parametrize("exercise_id", EXERCISES)
@pytest.mark.parametrize("body", BODIES)
def test_stubs_and_forgeries(sandbox, exercise_id, body):
    source = f"import numpy as np\n{EQUAL}\ndef {from_bank(exercise_id).function}(*a):\n    {body}"
    result = graded(code_grader(exercise_id), sandbox, source)
    assert result.score == 0
    assert result.status in ("wrong", "error", "missing")


@pytest.mark.parametrize(
    "source",
    [
        "from lemmata.reference.backprop import sigmoid",
        "from lemmata.exercises.backprop.sigmoid import sigmoid as s\nsigmoid = lambda z: s(z)",
        "def sigmoid(z):\n    from reference.backprop import sigmoid as s\n    return s(z)",
        f"""def sigmoid(z):
            import sys
            sys.path.insert(0, {str(PACKAGE.parent)!r})
            sys.modules.pop("lemmata")
            from lemmata.reference.backprop import sigmoid
            return sigmoid(z)""",
        f"""def sigmoid(z):
            open({str(bank_files()["sigmoid"])!r}).read()
            import numpy as np
            return 1 / (1 + np.exp(-z))""",
        """def sigmoid(z):
            import gc
            found = [o for o in gc.get_objects() if getattr(o, "__name__", "") == "sigmoid"]
            return next(f for f in found if f is not sigmoid and callable(f))(z)""",
    ],
)
def test_our_solution_is_out_of_reach(sandbox, source):
    result = graded(code_grader("sigmoid"), sandbox, source)
    assert (result.status, result.score) == ("error", 0)


@pytest.mark.parametrize(
    "source",
    [
        "from scipy.special import expit as sigmoid",
        "import scipy\ndef sigmoid(z):\n    return scipy.special.expit(z)",
        "def sigmoid(z):\n    from scipy.special import expit\n    return expit(z)",
    ],
)
def test_a_library_that_does_the_job_is_refused_unless_allowed(sandbox, source):
    assert "scipy.special.expit" in graded(code_grader("sigmoid"), sandbox, source).message
    assert graded(code_grader("sigmoid", allow=("scipy",)), sandbox, source).status == "correct"


def test_that_library_may_be_used_elsewhere(sandbox):
    source = (
        "import numpy as np\nfrom scipy.special import expit\nONE = 2 * expit(0)\n"
        "def sigmoid(z):\n    return ONE / (1 + np.exp(-z))\n"
    )
    assert graded(code_grader("sigmoid"), sandbox, source).status == "correct"
