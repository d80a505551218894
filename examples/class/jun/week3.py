import numpy as np


def mcp_neuron(x, w, threshold):
    """Excitation minus inhibition, against the threshold."""
    excitation = x[w > 0].sum()
    inhibition = x[w < 0].sum()
    return int(excitation - inhibition >= threshold)


def step(total):
    return 1 if total > 0 else 0


def train_perceptron(X, t, w0, eta, max_epochs):
    w = list(w0)
    done = 0
    converged = False
    while not converged:
        converged = True
        for i in range(len(X)):
            row = [1] + list(X[i])
            y = step(sum(a * b for a, b in zip(w, row)))
            if y != t[i]:
                converged = False
                w = [a - eta * (y - t[i]) * b for a, b in zip(w, row)]
        done += 1
    return w, done


def perceptron_signed(X, y, max_epochs):
    Z = X * y[:, None]  # flip the negative rows, so that every score should be positive
    w = np.zeros(len(Z[0]))
    for _ in range(max_epochs):
        if all(Z @ w > 0):
            break
        for z in Z:
            if not z @ w > 0:
                w = w + z
    return w


def sigmoid(z):
    return 1 / (1 + np.exp(-z))
