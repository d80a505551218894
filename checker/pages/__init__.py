"""An exercise's page, and the checking of what it sends.

Nothing here needs a web server or a database, so that a static site can share it with `web/`.
"""
