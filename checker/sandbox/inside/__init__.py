"""What runs inside the sandbox. Nothing here may import an exercise or the reference."""
