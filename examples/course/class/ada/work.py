import numpy as np
import pandas as pd
import torch
from harvest import distances, load_apples


def yields(picks):
    kilos = picks.groupby("orchard", sort=False).kilos
    return pd.DataFrame({"largest": kilos.max(), "total": kilos.sum()})


class NearestMean:
    def fit(self, X, y):
        self.means = np.stack([X[y == 0].mean(0), X[y == 1].mean(0)])
        return self

    def predict(self, X):
        return np.argmin(distances(X, self.means), 1)


def line_gradients(line, X, y):
    slope = 2 * (X.dot(line["w"]) + line["b"] - y) / len(X)
    return {"b": slope.sum(), "w": slope @ X}


def huber(errors):
    capped = errors.abs().clamp(max=1)
    return torch.mean(capped * (errors.abs() - capped / 2))


if __name__ == "__main__":
    X, y = load_apples()
    print((NearestMean().fit(X, y).predict(X) == y).mean())
