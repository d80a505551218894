"""Support vector machines, kernels and the kernel perceptron."""

from lemmata.reference.svm.kernels import (
    polynomial_feature_map,
    polynomial_kernel,
    rbf_feature_map,
    rbf_kernel,
)
from lemmata.reference.svm.machines import Kernel, KernelMachine, kernel_perceptron
from lemmata.reference.svm.numeric import (
    LinearSVM,
    dual_objective,
    geometric_margin,
    kernel_svm,
    linear_svm,
    primal_objective,
    svm_fit,
)
from lemmata.reference.svm.precision import Inseparable

__all__ = [
    "Inseparable",
    "Kernel",
    "KernelMachine",
    "LinearSVM",
    "dual_objective",
    "geometric_margin",
    "kernel_perceptron",
    "kernel_svm",
    "linear_svm",
    "polynomial_feature_map",
    "polynomial_kernel",
    "primal_objective",
    "rbf_feature_map",
    "rbf_kernel",
    "svm_fit",
]
