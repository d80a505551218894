"""`lemmata serve`: the bank for practice, or one assignment for a class, in the browser.

One process answers requests and owns the database. Whatever reads or runs a student's text is
done in workers, so no answer can hold up a page.
"""
