"""Activations, losses and multilayer networks that learn by backpropagation."""

from lemmata.reference.backprop.numeric import sigmoid

__all__ = ["sigmoid"]
