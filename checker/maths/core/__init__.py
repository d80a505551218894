"""What every other part of `maths` builds on: tokens, the tree, and the limits on their size."""
