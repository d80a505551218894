"""What the server asks of its worker processes, and whose turn it is."""
