"""The reference's CPU time as a multiple of scikit-learn's or SciPy's, on one thread.

python benchmarks/algorithms.py
"""

import time
import timeit
import tracemalloc
from collections.abc import Callable, Iterator

import numpy as np
from scipy import signal
from sklearn.decomposition import PCA
from sklearn.metrics import pairwise
from sklearn.naive_bayes import GaussianNB
from sklearn.neighbors import KNeighborsClassifier
from threadpoolctl import threadpool_limits

from lemmata.reference import bayes, convolution, neighbours, pca, svm

Task = Callable[[], object]
Contest = tuple[str, Task, list[Task]]  # a name, ours, and theirs, of which the fastest counts

rng = np.random.default_rng(0)


def tables(rows: int, columns: int, queries: int) -> Iterator[Contest]:
    X, Q, y = rng.random((rows, columns)), rng.random((queries, columns)), np.arange(rows) % 3
    size, gamma = f"{rows:,} × {columns}", 1 / columns
    yield (
        f"k-NN, {size}",
        lambda: neighbours.knn_predict(X, y, Q, 5),
        [lambda: KNeighborsClassifier(5).fit(X, y).predict(Q)],
    )
    yield f"PCA, {size}", lambda: pca.pca(X, 2), [lambda: PCA(2).fit(X)]
    yield (
        f"naive Bayes, {size}",
        lambda: bayes.naive_bayes_predict(X, y, Q),
        [lambda: GaussianNB().fit(X, y).predict(Q)],
    )
    yield (
        f"RBF kernel, {size}",
        lambda: svm.rbf_kernel(X, Q, gamma),
        [lambda: pairwise.rbf_kernel(X, Q, gamma)],
    )
    yield (
        f"polynomial kernel, {size}",
        lambda: svm.polynomial_kernel(X, Q, 1, 3),
        [lambda: pairwise.polynomial_kernel(X, Q, 3, 1, 1)],
    )


def images(side: int, window: int) -> Contest:
    image, kernel = rng.random((side, side)), rng.random((window, window))
    routines = (signal.correlate, signal.correlate2d)
    return (
        f"convolution, {side:,}² by {window}²",
        lambda: convolution.conv2d(image, kernel),
        [lambda routine=routine: routine(image, kernel, "valid") for routine in routines],
    )


def seconds(task: Task) -> float:
    timer = timeit.Timer(task, timer=time.process_time)
    calls, _ = timer.autorange()
    return min(timer.repeat(3, calls)) / calls


def peak_megabytes(task: Task) -> float:
    tracemalloc.start()
    task()
    _, peak = tracemalloc.get_traced_memory()
    tracemalloc.stop()
    return peak / 2**20


def main() -> None:
    contests = [*tables(20, 3, 5), images(28, 3), *tables(10_000, 784, 1000)]
    contests += [images(1024, window) for window in (3, 7, 15, 31)]
    with threadpool_limits(1):
        for name, ours, theirs in contests:
            ratio = seconds(ours) / min(map(seconds, theirs))
            print(f"{name:34}{ratio:6.2f}× the time {peak_megabytes(ours):6.0f} MB")


if __name__ == "__main__":
    main()
