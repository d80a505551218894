"""Where this copy of Lemmata lies, and what its system can do."""

import sys
from pathlib import Path

import lemmata

PACKAGE = Path(lemmata.__file__).parent
CAN_FORK = sys.platform == "linux"  # macOS has `fork`, but its libraries do not survive one
