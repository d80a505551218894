"""What the web app does, apart from HTTP: drafts, submissions, links and their database."""
