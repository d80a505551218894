"""Optimisation under constraints. The derivations are in `symbolic`."""
