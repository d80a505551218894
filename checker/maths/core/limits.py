"""The limits on a typed answer. Every limit counts size or steps, never time."""

MAX_CHARACTERS = 4000
MAX_DEPTH = 100
MAX_NODES = 5000
MAX_DIGITS = 1000
MAX_PLUS_MINUS = 4
MAX_ITEMS = 64
"""Solutions in a set, or conditions in a system."""
MAX_STEPS = 200
MAX_TRACE_LINES = 400
MAX_TRACE_CHARACTERS = 20_000
MAX_EXACT_BITS = 12_000
"""Longer fractions are enclosed in intervals, and `read` refuses them."""
MAX_MAGNITUDE = 2**40
"""The binary exponent of any intermediate value."""
MAX_PRECISION = 8192
WORK = 400_000
"""Arithmetic for one verdict, in units of about one addition at ordinary precision."""

TOO_DEEP = f"This is nested more than {MAX_DEPTH} deep."
TOO_MANY_PARTS = f"This has more than {MAX_NODES} parts."
TOO_LARGE = "This is too large to work out exactly."


class Unreadable(ValueError):
    """The text has no meaning, or more than one. `position` is an index into it."""

    def __init__(self, message: str, position: int | None = None) -> None:
        super().__init__(message)
        self.message = message
        self.position = position
