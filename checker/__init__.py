"""Reads submissions, runs them in a sandbox and judges them."""
