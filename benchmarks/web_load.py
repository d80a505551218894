"""300 students hand in within a minute, on loopback. One in twenty has an endless loop."""

import statistics
import sys
import tempfile
import time
from contextlib import closing
from pathlib import Path

sys.path.append(str(Path(__file__).parents[1] / "tests"))

from web.served import ENDLESS, MIRRORED, RIGHT, Server, crowd  # noqa: E402

STUDENTS, ARRIVING_SECONDS = 300, 45
ASSIGNMENT = 'title = "Load"\nexercises = ["sigmoid", "and-gate"]\nroster = "roster.csv"\n'


def summary(seconds: list[float]) -> str:
    cuts = statistics.quantiles([1000 * each for each in seconds], n=100, method="inclusive")
    slowest = 1000 * max(seconds)
    return f"median {cuts[49]:.0f} ms, 99% within {cuts[98]:.0f} ms, slowest {slowest:.0f} ms"


def main(folder: Path) -> None:
    work = {f"s{n:03}": (RIGHT, MIRRORED)[n % 2] if n % 20 else ENDLESS for n in range(STUDENTS)}
    (folder / "week.toml").write_text(ASSIGNMENT)
    (folder / "roster.csv").write_text("\n".join(["id", *work]))
    with closing(Server(folder, "--assignment", "week.toml")) as server:
        student = server.user("s002")
        idle = [student.get("/").elapsed.total_seconds() for _ in range(50)]
        started = time.monotonic()
        pages, checks = crowd(server, work, ARRIVING_SECONDS / STUDENTS, checks=True)
        handed_in = time.monotonic() - started
        grades = server.user("(instructor)").grades()
        graded = time.monotonic() - started
    wrong = [who for who in work if grades[who]["sigmoid"] != str(int(work[who] == RIGHT))]
    print(f"All had receipts after {handed_in:.0f} s, and marks after {graded:.0f} s.")
    print(f"Lost or marked wrongly: {len(wrong)}")
    print(f"Pages when idle:  {summary(idle)}")
    print(f"Pages under load: {summary(pages)}")
    print(f"Feedback on code that ends: {summary(checks)}")
    print(f"Load costs a page {statistics.median(pages) / statistics.median(idle):.1f}× its time.")
    sys.exit(bool(wrong) or handed_in > 60)


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        main(Path(scratch))
