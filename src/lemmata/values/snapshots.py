"""Records an argument, so that a change to it can be seen. Large data is hashed, not spelt out."""

import math
from typing import Any

import numpy as np

from lemmata.values.arrays import MOST_SPELT
from lemmata.values.kind import Plain, Sender, is_instance


class _Hashing(Sender):
    def __call__(self, value: Any) -> Plain:
        if isinstance(value, np.ndarray) and value.size > MOST_SPELT:
            content = repr(value.tolist()) if value.dtype.hasobject else value.tobytes()
            return [value.shape, hash(content)]
        if is_instance(value, "torch", "Tensor") and value.numel() > MOST_SPELT:
            dense = value.to_dense()
            return self((dense.double() if dense.is_floating_point() else dense).numpy(force=True))
        if is_instance(value, "pandas", "Series") and len(value) > MOST_SPELT:
            return self.each([value.index.to_numpy(), value.to_numpy()])
        if is_instance(value, "pandas", "DataFrame") and len(value) > MOST_SPELT:
            columns = (column.to_numpy() for _, column in value.items())
            return self.each([value.columns.to_numpy(), value.index.to_numpy(), *columns])
        return super().__call__(value)


def snapshot(value: Any) -> str:
    """Text that, within one process, is equal for equal values. NaN equals itself.

    >>> data = np.full(10_000, np.nan)
    >>> before = snapshot({"X": data})
    >>> snapshot({"X": data.copy()}) == before
    True
    >>> data[7] = 0
    >>> snapshot({"X": data}) == before
    False
    """
    return repr(_Hashing(math.inf)(value))
