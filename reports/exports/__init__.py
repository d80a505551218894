"""Marks in the formats that other programs read.

To add a file to the output folder of `grade` and `check --out`, write a module here with a
function from `Results` to bytes, and list it in `FOLDER_EXPORTS`.
"""

from collections.abc import Callable

from lemmata.reports.exports import grades_csv
from lemmata.reports.record import Results

FOLDER_EXPORTS: dict[str, Callable[[Results], bytes]] = {  # by the name of the file
    "grades.csv": lambda results: grades_csv.grades_csv(results).encode("utf-8-sig"),  # for Excel
}
