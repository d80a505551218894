"""From typed text to a tree, and from the tree to LaTeX."""
