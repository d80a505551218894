"""Runs jobs in worker processes."""

import sys

CAN_FORK = sys.platform == "linux"  # macOS has `fork`, but its libraries do not survive one
