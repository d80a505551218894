"""Ising spins, Hebbian learning and Hopfield's associative memory."""

from lemmata.reference.hopfield.capacity import (
    bit_error_rate,
    critical_load,
    load_for_error_rate,
    recall_overlap,
)
from lemmata.reference.hopfield.numeric import (
    corrupt,
    hebbian_weights,
    hopfield_energy,
    hopfield_recall,
    is_stable,
    ising_energy,
    lattice,
    spin_glass,
    synchronous_update,
    to_spins,
    update_neurons,
)

__all__ = [
    "bit_error_rate",
    "corrupt",
    "critical_load",
    "hebbian_weights",
    "hopfield_energy",
    "hopfield_recall",
    "is_stable",
    "ising_energy",
    "lattice",
    "load_for_error_rate",
    "recall_overlap",
    "spin_glass",
    "synchronous_update",
    "to_spins",
    "update_neurons",
]
