"""Results and statements in a terminal."""
