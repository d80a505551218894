"""McCulloch-Pitts neurons, logic gates and linear separability."""

from lemmata.reference.neurons.numeric import (
    GATES,
    Separability,
    boolean_inputs,
    mcp_neuron,
    separability,
    threshold_layer,
    threshold_network,
)

__all__ = [
    "GATES",
    "Separability",
    "boolean_inputs",
    "mcp_neuron",
    "separability",
    "threshold_layer",
    "threshold_network",
]
