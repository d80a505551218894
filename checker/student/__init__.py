"""A student at their own computer: starting, checking, hints and notebooks."""
