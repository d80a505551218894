"""Serves the bank for practice, or one assignment to a class, in the browser (`lemmata serve`).

A request goes from `routes` to `services`. One process answers requests and owns the database.
Whatever reads or runs a student's text is one of the `jobs`, done in a worker process, so that no
answer can hold up a page.
"""
