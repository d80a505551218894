"""An accident costs only the exercise concerned, with a plain message, and never the batch."""

import pytest
from helpers import lemmata, notebook, results_by_student, write_files

NEURON = "import numpy as np\ndef mcp_neuron(x, w, threshold):\n    return w @ x >= threshold\n"
SIGMOID = "def sigmoid(z):\n    return 1 / (1 + np.exp(-z))\n"

# The body of sigmoid, its status, and words of its message.
INSIDE = {
    "endless-loop": ("while True: pass", "timeout", "still running"),
    "swallowed-stop": (
        "while True:\n        try:\n            while True: pass\n        except: pass",
        "timeout",
        "still running",
    ),
    "stuck-in-c": ("import itertools; sum(itertools.repeat(1))", "timeout", "still running"),
    "long-sleep": ("import time; time.sleep(3600)", "timeout", "sleeps or waits"),
    "blocked": ("import threading; threading.Event().wait()", "timeout", "sleeps or waits"),
    "memory-hog": ("return np.ones(10**10)", "error", "memory"),
    "slow-memory-hog": ("a = []\n    while True: a.append(bytes(10**7))", "error", "memory"),
    "printing": ("print('x' * 50_000_000)", "error", "printed more"),
    "input": ("input('z? ')", "error", "keyboard"),
    "sys-exit": ("import sys; sys.exit(0)", "error", "exit the program"),
    "quit": ("quit()", "error", "exit the program"),
    "os-exit": ("import os; os._exit(0)", "error", "ended the whole program"),
    "segfault": ("import ctypes; ctypes.string_at(0)", "error", "crashed"),
    "abort": ("import os; os.abort()", "error", "crashed"),
    "recursion": ("return sigmoid(z)", "error", "RecursionError"),
    "huge-result": ("return np.zeros(10**6)", "error", "far larger"),
    "endless-result": ("import itertools; return itertools.count()", "error", "far larger"),
    "nested-result": ("a = []; a.append(a); return a", "error", "far larger"),
    "fills-disk": (
        "for n in range(9): open(str(n), 'wb').write(bytes(10**7))\n    return z",
        "error",
        "wrote more",
    ),
    "deep-folders": (
        "import os\n    for _ in range(3000): os.mkdir('d'); os.chdir('d')\n    os._exit(0)",
        "error",
        "wrote more",
    ),
    "syntax-error": ("return (1 +", "error", "syntax error on line"),
}
# Around two right functions, these cost nothing at all.
AROUND = {
    "training": "w = 0\nwhile True:\n    w += mcp_neuron(np.ones(2), np.ones(2), 1)\n",
    "plotting": "import matplotlib.pyplot as plt\nplt.plot(sigmoid(np.ones(3)))\nplt.show()\n",
    "missing-csv": "data = np.loadtxt('gates.csv')\nprint(sigmoid(data))\n",
    "asks": "name = input('Who? ')\n",
    "exits": "import sys\nsys.exit(1)\n",
    "broken-neighbour": "def other(:\n    pass\n",
    "shadowed": "sigmoid = sigmoid(np.ones(2))\n",
}
HARMLESS = {
    "animates": "import time; time.sleep(0.5)",
    "logs": "open('log.txt', 'a').write('called'); print(z)",
    "threads": "import threading; t = threading.Thread(target=int); t.start(); t.join()",
    "imports-late": "import scipy.linalg, pandas",
}


@pytest.fixture(scope="module")
def results(tmp_path_factory):
    files = {
        f"class/{name}.py": f"{NEURON}def sigmoid(z):\n    {body}\n"
        for name, (body, _, _) in INSIDE.items()
    }
    for name, code in AROUND.items():
        files[f"class/{name}.py"] = NEURON + SIGMOID + code
        files[f"class/{name}-cell.ipynb"] = notebook(NEURON, SIGMOID, code)
    for name, line in HARMLESS.items():
        files[f"class/{name}.py"] = NEURON + SIGMOID.replace("\n", f"\n    {line}\n", 1)
    files["a.toml"] = 'title = "T"\nexercises = ["sigmoid", "mcculloch-pitts"]\n'
    folder = write_files(tmp_path_factory.mktemp("accidents"), files)
    run = lemmata("grade", "class", "--assignment", "a.toml", "--out", "out", cwd=folder)
    assert run.returncode == 0, run.stderr
    return results_by_student(folder / "out")


@pytest.mark.parametrize("name", INSIDE)
def test_an_accident_inside_a_function_costs_that_exercise_alone(results, name):
    _, status, words = INSIDE[name]
    sigmoid = results[name]["sigmoid"]
    assert (sigmoid["status"], sigmoid["score"]) == (status, 0)
    assert words in sigmoid["message"]
    assert results[name]["mcculloch-pitts"]["status"] == "correct"


@pytest.mark.parametrize("name", [*AROUND, *(f"{name}-cell" for name in AROUND), *HARMLESS])
def test_right_functions_keep_their_marks(results, name):
    assert [each["status"] for each in results[name].values()] == ["correct", "correct"]


def test_an_endless_loop_is_shown_with_its_line_and_input(results):
    sigmoid = results["endless-loop"]["sigmoid"]
    assert [excerpt.get("marked_line") for excerpt in sigmoid["code"]] == [5]
    assert sigmoid["counterexample"]["call"].startswith("sigmoid(np.array([")
