"""Plans are really run here, on coursework that these tests wrote."""

import builtins
import decimal
import marshal
import sys
import traceback
import warnings
from contextlib import suppress
from textwrap import dedent
from types import ModuleType

import pytest
from helpers import notebook

from lemmata.checker.submissions import find_function, read
from lemmata.checker.submissions.model import Submission

# Nothing that a plan keeps may reach one of these.
TRAIN = "def train(*args):\n    raise SystemExit('trained')\n"


def search(files, name="f"):
    files = {"work.py": files} if isinstance(files, str) else files
    raw = {path: dedent(text).encode() for path, text in files.items()}
    return find_function(read(Submission("s", raw)), name)


def run(plan, name="f"):
    """The last callable bound to the name; a step that raises is skipped."""
    loaded, found = {}, []

    def importer(key, *rest):
        return load(key) if key in plan.modules else builtins.__import__(key, *rest)

    def load(key):
        if key not in loaded:
            module = loaded[key] = ModuleType(key)
            module.__builtins__ = {**vars(builtins), "__import__": importer}
            patch.setitem(sys.modules, key, module)  # dataclasses look there
            for step in plan.modules[key]:
                with suppress(Exception):
                    exec(marshal.loads(step.code), vars(module))
                if key == plan.module and callable(getattr(module, name, None)):
                    found.append(getattr(module, name))
        return loaded[key]

    assert plan.modules.keys().isdisjoint({"numpy", *sys.stdlib_module_names})
    with pytest.MonkeyPatch.context() as patch:
        load(plan.module)
    return found[-1]


def only_plan(files):
    found = search(files)
    assert not found.broken
    (plan,) = found.plans
    return plan


# In each, f() is 7, as it is at home.
SCRIPTS = {
    "local names": "w = train()\nclass A:\n  def __init__(self): self.w = 7\n"
    "def f():\n  w = A().w\n  return w",
    "comprehension variable": "x = train()\ndef f(): return sum(x for x in [3, 4])",
    "constant defined later": "def f(): return A\nB = 3\nA = B + 4\ntrain(A)",
    "default taken early": "n = 7\ndef f(k=n): return k\nn = train()",
    "rebound after training": "w = train()\nw = list([7])\ndef f(): return w[0]",
    "failed rebinding": "eta = 7\neta = float(missing)\ndef f(): return eta",
    "item": "T = {}\nT['a'] = 7\ndef f(): return T['a']",
    "loop": "for i in range(3): train()\nT = []\nfor i in range(8): T.append(i)\n"
    "def f(): return T[-1]",
    "alias": "T = [[0]]\nfor row in T: row[0] = 3\nr = T[0]\nr[0] += 4\ndef f(): return T[0][0]",
    "alias of an alias": "T = [[0]]\nr = T[0]\ns = r\ns.append(7)\ndef f(): return T[0][1]",
    "one object, two names": "A = []\nB = A\nA.append(7)\ndef f(): return B[0]",
    "held by an object": "class C:\n  def __init__(self, d): self.d = d\nD = {}\nc = C(D)\n"
    "D['k'] = 7\ndef f(): return c.d['k']",
    "chained assignment": "A = B = []\nA.append(7)\ndef f(): return B[0]",
    "passed": "def fill(t): t.append(7)\nT = []\nfill(T)\ndef f(): return T[0]",
    "passed to a library": "import heapq\nT = []\nheapq.heappush(T, 7)\ndef f(): return T[0]",
    "out": "import numpy as np\nT = np.zeros(1)\nnp.add(T, 7, out=T)\ndef f(): return T[0]",
    "global": "def init():\n  global A\n  A = 7\ndef setup(): init()\nsetup()\ndef f(): return A",
    "global before a reset": "def f(): return A\nA = 1\ndef g():\n  global A\n  A = 9\ng()\nA = 7",
    "mutating function": "T = []\ndef add(): T.append(7)\nadd()\ndef f(): return T[0]",
    "mutating method": "T = []\nclass S:\n  def go(self): T.append(7)\ns = S()\ns.go()\n"
    "def f(): return T[0]",
    "registry": "R = {}\ndef reg(g):\n  R[g.__name__] = g\n  return g\n@reg\n"
    "def seven(): return 7\n"
    "def f(): return R['seven']()",
    "history": "history = []\ndef f():\n  history.append(1)\n  return 6 + len(history)\n"
    "f()\nprint(f())\nr = f()\ndef demo(): f()\ndemo()\nprint(len(history), train(r))",
    "counter": "n = 6\ndef f():\n  global n\n  n += 1\n  return n\nf()\nassert f() == 8",
    "state from an earlier value": "n = 7\ndef g(): return n\nA = g()\nn = 1\ndef f(): return A",
    "function attribute": "def f(): return f.k\nf.k = 7",
    "patched class": "class A: pass\ndef m(self): return 7\nA.m = m\ndef f(): return A().m()",
    "setattr": "class A: pass\nsetattr(A, 'k', 7)\ndef f(): return A.k",
    "optional import": "try:\n  import no_such\n  HAVE = True\nexcept ImportError:\n"
    "  HAVE = False\n"
    "def f(): return 0 if HAVE else 7",
    "fallback definition": "try:\n  from no_such import g\nexcept ImportError:\n"
    "  def g(): return 7\n"
    "  train()\ndef f(): return g()",
    "try beside training": "try:\n  train()\n  import math\n  def f(): return math.isqrt(49)\n"
    "except KeyboardInterrupt:\n  pass",
    "branches": "FAST = False\nif FAST:\n  def f(): return 0\nelif FAST is None: train()\n"
    "else:\n  def f(): return 7\n  train()",
    "with": "import warnings\nwith warnings.catch_warnings():\n  import math\n  train()\n"
    "def f(): return math.isqrt(49)",
    "main is not run": "A = 7\ndef f(): return A\nif __name__ == '__main__':\n  A = 1\n  train()",
    "main serves": "def f(): return math.isqrt(A)\nif __name__ == '__main__':\n  import math\n"
    "  A = 49\n  train()",
    "main spares built-ins": "def f(): return sum([7])\nif __name__ == '__main__':\n  sum = 0",
    "main spares stars": "from math import *\ndef f(): return round(e * e)\n"
    "if __name__ == '__main__':\n  e = 0",
    "main function": "def f(): return A\ndef main():\n  global A\n  A = 7\n"
    "if __name__ == '__main__': main()",
    "main rebinds": "A = 7\ndef f(): return A\ndef main():\n  global A\n  A = train()\n"
    "if __name__ == '__main__': main()",
    "star": "from numpy import *\ndef f(): return sum([[3], [4]], axis=0)[0]",
    "submodule": "import xml.dom\nimport xml\n"
    "def f(): return xml.dom.Node.PROCESSING_INSTRUCTION_NODE",
    "annotations": "from __future__ import division\ndef f(x: np.ndarray = 7) -> Missing: return x",
    "dataclass": "from dataclasses import dataclass\nfrom typing import ClassVar\n@dataclass\n"
    "class C:\n  k: ClassVar[int] = 1\n  v: Vector\ndef f(): return C(7).v",
    "dispatch": "from functools import singledispatch\n@singledispatch\ndef g(x): return 0\n"
    "@g.register\ndef _(x: int): return 7\ndef f(): return g(1)",
    "last wins": "def f(): return train()\ndef f(): return 7",
    "lambda": "def f(): return 0\nf = lambda: 7",
    "wrapped": "def f(): return 6\ndef more(g): return lambda: g() + 1\nf = more(f)",
    "made": "from functools import partial\nf = partial(int, '7')",
    "rebound to its result": "def f(): return 7\nf = f()\nf = 0.5",
    "rebound to a number": "def f(): return 7\nf = 1 / (1 + train())",
    "rebound by a loop": "def f(): return 7\nfor f in [1]: train()",
    "stub after": "def f(): return 7\ndef f():\n  'Do it.'\n  raise NotImplementedError('todo')",
    "stub of a helper": "def g(): return 7\ndef g(): ...\ndef f(): return g()",
    "eval": "A = 7\ndef f(): return eval('A')",
    "deleted": "A = 7\ndef f(): return A\nB = train()\ndel B",
    "unclosed bracket": "def g():\n  return (1 +\nA = 3\nB=4\ndef f(): return A + B",
    "unclosed docstring": 'def g():\n  """Oops\n  return 1\ndef f():\n  """Fine."""\n  return 7',
    "unclosed string": "print('hi)\nA = [\n3,\n4,\n]\ndef f(): return sum(A)",
    "bad indent": "import math\n  x = 1\ndef g():\n    a = 1\n  b = 2\n"
    "def f(): return math.isqrt(49)",
    "commented-out version": 'def f(): return 7\n"""\ndef f(): return 0\n"""\nprint "done"',
    "decorated, beside an error": "x = = 1\nimport functools\n@functools.cache\n\n"
    "def f(): return 7",
    "broken, then mended": "def f(: return 0\ndef f(): return 7",
    "broken call": "def f(): return 7\nprint(f(\n",
    "broken demo": "def f(): return 7\nif __name__ == '__main__':\n  print f()",
    "stray return": "def f(): return 7\nreturn 3",
    "stray space": "def f():\n    return 7\n print(f())\n def g(): pass",
    "stray quotes": '"""\nNotes\ndef f():\n  """\n  Doc.\n  """\n  return 7',
    "misspelt def below": "def f():\n  for k in [7]: return k\ndeff g(x):\n  return x",
    "return in the demo": "def f():\n  for k in [7]: return k\n"
    "if __name__ == '__main__':\n  return",
    "loop after an open bracket": "T = []\nprint((1)\nfor k in [7]:\n  T.append(k)\n"
    "f = lambda: T[0]",
    "training an instance": "class N:\n  k = 7\n  def fit(self): train()\nN().fit()\nn = N()\n"
    "n.fit()\ndef f(): return N().k",
    "training a copy": "W = [7]\nw = W.copy()\ntrain(w)\ndef f(): return W[0]",
    "a library's names": "from numpy import *\nwhile True: train(linalg.norm([1]))\n"
    "def f(): return linalg.norm([7])",
    "mutable default": "T = []\ndef f(t=T): return t[0]\nT.append(7)",
    "another's end": "def f():\n  for k in [7]: return k\ndef g(:\n  x = 1\ny = 2\n  return y",
    "null byte": "x = '\0'\ndef f(): return 7",
}


@pytest.mark.parametrize("case", SCRIPTS)
def test_a_script_gives_what_it_gave_at_home(case):
    assert run(only_plan(TRAIN + SCRIPTS[case]))() == 7


HELPERS = TRAIN + "A = 7\ndef g(): return A\nw = train()\n"
PROJECTS = {
    "from": {"a.py": "from helpers import g, w\ndef f(): return g()", "helpers.py": HELPERS},
    "module": {
        "a.py": "import helpers as h\ndef f(): return h.g()\nh.train()",
        "helpers.py": HELPERS,
    },
    "star": {"a.py": "from helpers import *\ndef f(): return g()", "helpers.py": HELPERS},
    "inside": {
        "a.py": "def f():\n  import os, helpers\n  return helpers.g()",
        "helpers.py": HELPERS,
    },
    "package": {"a.py": "import lib.h\ndef f(): return lib.h.g()", "lib/h.py": HELPERS},
    "from a package": {"x/a.py": "from lib import h\ndef f(): return h.g()", "x/lib/h.py": HELPERS},
    "relative": {"p/a.py": "from .h import g\ndef f(): return g()", "p/h.py": HELPERS},
    "relative module": {"p/a.py": "from . import h\ndef f(): return h.g()", "p/h.py": HELPERS},
    "relative, flattened": {"a.py": "from . import h\ndef f(): return h.g()", "h.py": HELPERS},
    "through __init__": {
        "a.py": "from p import g\ndef f(): return g()",
        "p/__init__.py": "from .h import g",
        "p/h.py": HELPERS,
    },
    "sys.path": {
        "a.py": "import sys\nsys.path.append('src')\nfrom h import g\ndef f(): return g()",
        "src/h.py": HELPERS,
    },
    "renamed copy": {"a.py": "from h import g\ndef f(): return g()", "h-1.py": HELPERS},
    "nearest": {
        "x/a.py": "from h import g\ndef f(): return g()",
        "x/h.py": HELPERS,
        "h.py": "g = 0",
    },
    "circular": {
        "a.py": "import b\nA = 7\ndef f(): return b.g()",
        "b.py": "import a\ndef g(): return a.A",
    },
    "configured": {
        "a.py": "import h\nh.A = 7\ndef f(): return h.g()",
        "h.py": "A = 0\ndef g(): return A",
    },
    "initialised": {
        "a.py": "from h import init, g\ninit()\ndef f(): return g()",
        "h.py": "def init():\n  global A\n  A = 7\ndef g(): return A",
    },
    "shared table": {
        "a.py": "from h import T, g\nT['k'] = 7\ndef f(): return g()",
        "h.py": "T = {}\ndef g(): return T['k']",
    },
    "re-export": {
        "a.py": "from h import f\nf()",
        "b.py": "import h\nf = h.f",
        "h.py": "f = lambda: 7",
    },
    "other name": {"a.py": "from helpers import g as f", "helpers.py": HELPERS},
    "module named after it": {"f.py": "def f(): return 7", "test.py": "import f\nprint(f.f())"},
    "compared with a library": {"a.py": "def f(): return 7", "t.py": "from math import exp as f"},
    "variable elsewhere": {"a.py": "def f(): return 7", "t.py": "import math\nf = math.exp(1)"},
    "handout": {"a.py": "def f(): return 7", "README.txt": "Write\ndef f():\n  like this"},
    "own random": {"a.py": "import random\ndef f(): return random.g()", "random.py": HELPERS},
    "real random": {
        "a.py": "import random\ndef f(): return random.randint(7, 7)",
        "random.py": HELPERS,
    },
    "numpy.py": {"numpy.py": "import numpy as np\ndef f(): return np.sqrt(49)"},
    "odd name": {"My Homework (final).v2.PY": "def f(): return 7"},
    "saved as text": {"work.txt": "def f():\n  return 7"},
    "stub elsewhere": {"starter.py": "def f():\n  return None", "a.py": "def f(): return 7"},
    "export": {"a.ipynb": notebook("def f():\n  return 7  # mine"), "a.py": "def f(): return 7"},
    "magics": {
        "a.ipynb": notebook(
            "!pip install x\n%matplotlib inline\nfrom google.colab import drive\nimport math",
            "pip install y",
            "%%bash\ndef f(): no",
            "files = !ls\nmath.sqrt?\nif True:\n  !echo it's \\\n  long\n%time A = 17",
            "# timed\n%%capture\n%%time\ndef f():\n  return (A\n  % 10) if A \\\n  != 0 else 0",
        )
    },
    "indented cell": {"a.ipynb": notebook("%%time\n  def f():\n    return 7")},
    "failed cell": {"a.ipynb": notebook("def g(:", "def f(): return 0", "def f(): return 7", "f(")},
    "writefile": {
        "a.ipynb": notebook(
            "%%writefile h.py\nA = 7",
            "%%writefile -a h.py\ndef g(): return A",
            "import h\ndef f(): return h.g()",
        )
    },
    "run": {"a.ipynb": notebook("%run helpers.py", "def f(): return g()"), "helpers.py": HELPERS},
    "colab export": {
        "a.py": "# Commented out IPython magic to ensure Python compatibility.\n"
        "# %%time\n# def f():\n#   return 7\n\n!pip install x"
    },
}


@pytest.mark.parametrize("case", PROJECTS)
def test_several_files_and_notebooks(case):
    assert run(only_plan(PROJECTS[case]))() == 7


def test_only_what_is_needed_is_imported_shown_and_copied():
    source = """\
        from seaborn import *
        import torch, numpy as np
        import matplotlib.pyplot as plt
        import scipy.optimize
        torch.manual_seed(0)
        plt.rcParams["font.size"] = 9
        TABLE = np.loadtxt("data/table.csv")
        X = np.loadtxt("train.csv")

        def f(z: torch.Tensor):
            return scipy.optimize.brentq(np.sin, *TABLE)

        plt.plot(TABLE)
        print(TABLE.sum(), np.mean(TABLE), input())
    """
    plan = only_plan({"work.py": source, "data/table.csv": "3,4", "train.csv": "1"})
    assert plan.imports == ["numpy", "scipy.optimize"]
    assert plan.data == {"data/table.csv": b"3,4"}
    assert len(plan.modules["work"]) == 4
    assert [excerpt.first_line for excerpt in plan.excerpts] == [2, 4, 7, 10]


def test_settings_are_kept():
    source = (
        "from decimal import Decimal, getcontext\ngetcontext().prec = 2\nf = lambda: Decimal(1) / 3"
    )
    with decimal.localcontext():
        assert str(run(only_plan(source))()) == "0.33"
    source = (
        "import sys, numpy as np\nsys.setrecursionlimit(9000)\nnp.seterr(all='raise')\nf = np.exp"
    )
    assert len(only_plan(source).modules["work"]) == 5


def test_a_failing_line_is_numbered_as_in_its_cell():
    plan = only_plan({"a.ipynb": notebook("1", "%%time\nx = (\n\ndef f():\n  return 1 / 0")})
    with pytest.raises(ZeroDivisionError) as failure:
        run(plan)()
    frame = traceback.extract_tb(failure.tb)[-1]
    assert (frame.filename, frame.lineno) == ("a.ipynb, cell 2", 5)
    assert [(e.first_line, e.text) for e in plan.excerpts] == [(4, "def f():\n  return 1 / 0")]


@pytest.mark.parametrize(
    ("source", "line"),
    [
        ("def f(): return 0\ndef f()\n  return 7", 2),
        ("A = 1\ndef f():\n  return (1 +\ndef g(): pass", 3),
        ("def f():\n  x = 1\nreturn x", 3),
        ("def f():\n  x = 1\ny = 2\n  return y", 4),
        ("def f():\nreturn 1", 1),
        ("import math\ndef f(:\nf = math.exp(1)", 2),
        ("def f(a, a): return 1", 1),
        ("def f(): pass\nf = lambda z: (z", 2),
        ("def f():\n  print 'x'\n  return 1\ndef f(): pass", 2),
    ],
)
def test_a_broken_last_definition_is_reported_at_its_line(source, line):
    found = search(source)
    assert not found.plans and not found.only_stub
    assert [problem.excerpt.marked_line for problem in found.broken] == [line]


def test_a_broken_helper_is_another_problem():
    found = search("def g(:\n  return 1\ndef f(): return g()")
    assert len(found.plans) == 1
    assert [problem.defines for problem in found.other_problems] == [["g"]]


def test_different_definitions_are_different_plans():
    found = search({"a.py": "def f(): return 1", "b.py": "def f(): return 2"})
    assert [run(plan)() for plan in found.plans] == [1, 2]


def test_a_missing_function():
    source = "def Sigmoid(z): return z\nclass Net:\n  def sigmoid(self): return 1\ndef plot(): 1"
    found = search(source, "sigmoid")
    assert (found.plans, found.similar_names) == ([], ["Sigmoid"])
    assert [excerpt.first_line for excerpt in found.nested] == [3]
    assert not found.only_stub
    stub = search("import numpy as np\ndef f(z):\n  'Doc.'\n  pass\nf = np.vectorize(f)")
    assert stub.only_stub and not stub.plans


def nested_finally(depth):
    return (
        "".join(f"{' ' * n}try: pass\n{' ' * n}finally:\n" for n in range(depth))
        + " " * depth
        + "1"
    )


HOSTILE = {
    "brackets": "x = " + "(" * 5000,
    "minus": "x = " + "-" * 20_000 + "1",
    "sum": "x = " + "1+" * 20_000 + "1",
    "attributes": "x = a" + ".b" * 900,
    "lambdas": "x = " + "lambda: " * 900 + "1",
    "branches": "if a: pass\n" + "elif a: pass\n" * 900,
    "digits": "x = " + "9" * 50_000,
    "power": "x = 9**9**9**9",
    "finally": "def g():\n" + "\n".join(f" {row}" for row in nested_finally(19).split("\n")),
    "keywords": "g(" + "".join(f"k{n}=1," for n in range(8000)) + ")",
    "errors": "x = (\n" * 2000,
    "warnings": "x = '\\d' is 1\ny = 1if x else 2",
}


@pytest.mark.parametrize("case", HOSTILE)
def test_hostile_source_costs_only_itself(case):
    with warnings.catch_warnings(record=True, action="always") as caught:
        assert run(only_plan(HOSTILE[case] + "\ndef f(): return 7"))() == 7
    assert not caught


def test_a_long_chain_of_dependencies():
    source = (
        "a0 = 0\n" + "".join(f"a{n + 1} = a{n} + 1\n" for n in range(2000)) + "f = lambda: a2000"
    )
    assert run(only_plan(source))() == 2000
