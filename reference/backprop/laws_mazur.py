"""For the laws and an exercise: Matt Mazur's worked example."""

from collections.abc import Mapping
from functools import cache
from typing import Any

import numpy as np

from lemmata.reference.backprop import numeric
from lemmata.reference.backprop.laws_worked import faulty_gradients, parameters_of
from lemmata.reference.backprop.losses import squared_error
from lemmata.reference.backprop.numeric import Layer
from lemmata.reference.kit.laws import published


def starting_network(inputs: Mapping[str, Any]) -> list[Layer]:
    return [Layer(inputs[f"W_{name}"], [inputs[f"b_{name}"]] * 2) for name in ("hidden", "out")]


def result_of(network: list[Layer], inputs: Mapping[str, Any]) -> dict[str, Any]:
    outputs = numeric.predict(network, [inputs["x"]])
    return {"o": outputs[0], "E": squared_error(outputs, [inputs["target"]]).value}


@cache
def result_after(steps: int, bug: str | None = None) -> dict[str, Any]:
    """The outputs `o` and error `E` after training as he does, with the biases held fixed."""
    inputs = published("mazur-forward")["inputs"]
    X, T, eta = np.array([inputs["x"]]), np.array([inputs["target"]]), inputs["eta"]
    W1, b1, W2, b2 = parameters_of(starting_network(inputs))
    for _ in range(steps):
        dW1, _, dW2, _ = (
            faulty_gradients(bug, [W1, b1, W2, b2], X, T, eta)
            if bug
            else numeric.backprop(W1, b1, W2, b2, X[0], T[0])
        )
        W1, W2 = W1 - eta * dW1, W2 - eta * dW2
    return result_of([Layer(W1, b1), Layer(W2, b2)], inputs)


def gives_printed(figure: str, name: str, steps: int, weights: str) -> bool:
    """Does propagating through the "old" or the "updated" weights give the value he printed?"""
    entry = published(figure)
    result = result_after(steps, {"old": None, "updated": "updated weights"}[weights])
    return np.allclose(result[name], entry["expected"][name], rtol=0, atol=entry["tolerance"])
