"""Grades on a Dask cluster. `client` is the instructor's side, and `worker` the cluster's."""
