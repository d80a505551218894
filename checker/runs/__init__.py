"""A class's run: batches, regrades and the output folder."""
