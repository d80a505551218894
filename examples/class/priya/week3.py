import numpy as np


def mcp_neuron(x, w, threshold):
    """Excitation minus inhibition, against the threshold."""
    excitation = x[w > 0].sum()
    inhibition = x[w < 0].sum()
    return int(excitation - inhibition >= threshold)


def train_perceptron(X, t, w0, eta, max_epochs):
    X = np.hstack([np.ones((len(X), 1)), X])
    w = np.array(w0, dtype=int).astype(float)
    for epoch in range(1, max_epochs + 1):
        errors = 0
        for x, target in zip(X, t):
            y = 1 if w @ x > 0 else 0
            if y != target:
                w -= eta * (y - target) * x
                errors += 1
        if errors == 0:
            break
    return w, epoch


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
    return 1 / (1 + np.exp(-np.clip(z, -20, 20)))
