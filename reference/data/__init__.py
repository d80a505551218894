"""The data sets and published figures that ship with the package."""
