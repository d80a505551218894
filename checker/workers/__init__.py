"""Runs jobs in worker processes, for `grade`, the web app and a cluster's machines alike.

`supervisor` looks after one process, which one of the `launchers` starts. `pool` shares a list of
items between forks. `backend` is the protocol for anything that grades a class.
"""

import sys

CAN_FORK = sys.platform == "linux"  # macOS has `fork`, but its libraries do not survive one
