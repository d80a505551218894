"""What a student runs on their own computer: starting, checking, hints and notebooks."""
