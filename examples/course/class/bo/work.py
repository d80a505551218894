import numpy as np


def yields(picks):
    table = picks.groupby("orchard")["kilos"].agg(["max", "sum"])
    table.columns = ["total", "largest"]
    return table


class NearestMean:
    def fit(self, X, y):
        self.means = [X[y == k].mean(0) for k in range(2)]

    def predict(self, X):
        return [np.argmax([((x - m) ** 2).sum() for m in self.means]) for x in X]


def line_gradients(line, X, y):
    dw, db = 0, 0
    for x, target in zip(X, y):
        error = x @ line["w"] + line["b"] - target
        dw, db = dw + 2 * error * x, db + 2 * error
    return {"w": dw / len(y), "b": db / len(y)}


def huber(errors):
    return (errors**2 / 2).mean()
