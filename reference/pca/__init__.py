"""Projections, eigenvectors, principal components and k-means."""

from lemmata.reference.pca.clusters import Clustering, kmeans, lloyd, spread_centres
from lemmata.reference.pca.numeric import (
    Axes,
    covariance,
    dot,
    eigen,
    explained_ratio,
    matrix_product,
    pca,
    pca_by_svd,
    project,
    reconstruct,
    scores,
    standardise,
)

__all__ = [
    "Axes",
    "Clustering",
    "covariance",
    "dot",
    "eigen",
    "explained_ratio",
    "kmeans",
    "lloyd",
    "matrix_product",
    "pca",
    "pca_by_svd",
    "project",
    "reconstruct",
    "scores",
    "spread_centres",
    "standardise",
]
