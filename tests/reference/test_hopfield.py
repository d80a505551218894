import numpy as np
import pandas as pd
import pytest

from lemmata.reference import hopfield

PAIR = [[0, 1], [1, 0]]
RNG = np.random.default_rng(0)


@pytest.mark.parametrize(
    ("function", "arguments", "message"),
    [
        (hopfield.hebbian_weights, ([[1, 0]],), "only -1 and 1, but holds 0"),
        (hopfield.hebbian_weights, ([],), "vector of ±1 or rows"),
        (hopfield.hebbian_weights, (np.ones((2, 2, 2)),), r"not shape \(2, 2, 2\)"),
        (hopfield.hopfield_energy, (PAIR, [1, np.nan]), "s holds nan"),
        (hopfield.hopfield_energy, (PAIR, [1, 1, 1]), r"needs W of shape \(3, 3\)"),
        (hopfield.hopfield_recall, ([[0, 1], [-1, 0]], [1, 1]), "symmetric"),
        (hopfield.hopfield_recall, ([[-1, 0], [0, 0]], [1, 1]), "zero diagonal"),
        (hopfield.update_neurons, (PAIR, [1, 1], [2]), "neuron 2, but the last is 1"),
        (hopfield.update_neurons, (PAIR, [1, 1], [-1]), "at least 0"),
        (hopfield.corrupt, ([1, 1], 3, RNG), "cannot flip 3 of 2"),
        (hopfield.bit_error_rate, (0,), "load must be positive"),
        (hopfield.load_for_error_rate, (0.5,), "below 0.5"),
    ],
)
def test_bad_input_names_its_cause(function, arguments, message):
    with pytest.raises(ValueError, match=message):
        function(*arguments)


def test_data_frames_are_taken_and_left_unchanged():
    patterns = pd.DataFrame([[1, -1, 1, -1]])
    noisy = pd.Series([1.0, -1.0, 1.0, 1.0])
    W = pd.DataFrame(hopfield.hebbian_weights(patterns))
    assert hopfield.hopfield_recall(W, noisy).tolist() == [1, -1, 1, -1]
    assert noisy.tolist() == [1, -1, 1, 1]


def test_weights_that_are_symmetric_but_for_rounding_are_taken():
    Y = np.random.default_rng(1).choice([-1.0, 1.0], size=(5, 30))
    W = np.linalg.pinv(Y) @ Y
    np.fill_diagonal(W, 0)
    assert not np.array_equal(W, W.T)
    assert hopfield.is_stable(W, Y)
