"""Runs students' code where it can do no harm.

`runner` is the grader's side. The package `inside` runs in another interpreter, which is started
afresh and so has never held a solution, an expected value or the seed.
"""
