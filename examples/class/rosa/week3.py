import numpy as np


def mcp_neuron(x, w, threshold):
    threshold = float(input("Threshold? "))
    return 1 if np.dot(w, x) >= threshold else 0


def train_perceptron(X, t, w0, eta, max_epochs):
    X = np.hstack([np.ones((len(X), 1)), X])
    w = np.array(w0, dtype=int).astype(float)
    for epoch in range(1, max_epochs + 1):
        wrong = 0
        for x, target in zip(X, t):
            y = 1 if w @ x > 0 else 0
            if y != target:
                w -= eta * (y - target) * x
                wrong += 1
        if wrong == 0:
            break
    return w, epoch


def perceptron_signed(X, y, max_epochs):
    w = np.zeros(X.shape[1])
    for _ in range(max_epochs):
        updates = 0
        for x, label in zip(X, y):
            if label * np.dot(w, x) <= 0:
                w += label * x
                updates += 1
        if updates == 0:
            break
    return w


def sigmoid(z):
    return 1 / (1 + np.exp(-z))
