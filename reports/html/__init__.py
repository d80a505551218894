"""The HTML pages for a student and for a class, and feedback in a notebook."""
