import jax.numpy as jnp
import numpy as np


def mcp_neuron(x, w, threshold):
    return 1 if np.dot(w, x) >= threshold else 0


class Perceptron:
    def __init__(self, weights, rate):
        self.bias, self.weights, self.rate = weights[0], np.array(weights[1:]), rate

    def learn(self, x, target):
        error = target - int(self.bias + self.weights @ x > 0)
        self.bias += self.rate * error
        self.weights += self.rate * error * x
        return abs(error)


def train_perceptron(X, t, w0, eta, max_epochs):
    unit = Perceptron(w0, eta)
    epochs = 0
    while epochs < max_epochs:
        epochs += 1
        if sum([unit.learn(x, target) for x, target in zip(X, t)]) == 0:
            break
    return [unit.bias, *unit.weights], epochs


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
    return 1 / (1 + jnp.exp(-z))
