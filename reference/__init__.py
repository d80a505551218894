"""The mathematics: a package per topic, each with its NumPy code, derivations and laws."""
