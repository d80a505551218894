"""PyTorch tensors. One comes out as its numbers, whether or not it has a gradient."""

import sys
from typing import Any

from lemmata.values import arrays
from lemmata.values.kind import Kind, Plain, Sender, is_instance, source

_IMPLIED = ("torch.float32", "torch.int64", "torch.bool")


class Tensors(Kind):
    def holds(self, value: Any) -> bool:
        return is_instance(value, "torch", "Tensor")

    def size(self, value: Any) -> int:
        return int(value.numel())

    def precision(self, value: Any) -> float:
        return sys.modules["torch"].finfo(value.dtype).eps if value.is_floating_point() else 0

    def source(self, value: Any, short: bool) -> str:
        count = value.numel()
        if short and count > arrays.MOST_SHOWN:
            return f"<tensor of shape {tuple(value.shape)}>"
        is_spelt = 0 < count <= arrays.MOST_SPELT
        numbers = value.tolist() if is_spelt else value.numpy(force=True)
        if is_spelt and str(value.dtype) == "torch.float32":  # with no more digits than it has
            numbers = value.numpy(force=True).astype(str).astype(float).tolist()
        dtype = "" if is_spelt and str(value.dtype) in _IMPLIED else f", dtype={value.dtype}"
        gradient = ", requires_grad=True" if value.requires_grad else ""
        return f"torch.tensor({source(numbers)}{dtype}{gradient})"

    def send(self, value: Any, sender: Sender) -> Plain:
        sender.spend(value.numel())
        numbers = (value.to_dense() if value.is_sparse else value).tolist()
        return sender(numbers) if value.is_complex() else numbers
