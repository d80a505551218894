import numpy as np


def mcp_neuron(x, w, threshold):
    raise NotImplementedError


def train_perceptron(X, t, w0, eta, max_epochs):
    raise NotImplementedError


def perceptron_signed(X, y, max_epochs):
    raise NotImplementedError


def sigmoid(z):
    return 0.5
