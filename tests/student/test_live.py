"""A function in a kernel is judged as it will be in the saved file."""

import runpy
from pathlib import Path

import pytest

from lemmata.checker.student import live
from lemmata.checker.submissions import find_function, read
from lemmata.checker.submissions.model import Submission


@pytest.mark.parametrize(
    ("body", "written"),
    [
        ("raise NotImplementedError", False),
        ("raise NotImplementedError('to do')", False),
        ("pass", False),
        ("return x\n    raise NotImplementedError", True),
        ("if x is None: raise NotImplementedError\n    return x", True),
    ],
)
def test_only_an_empty_body_counts_as_not_written(tmp_path, body, written):
    script = tmp_path / "work.py"
    script.write_text(f"def f(x):\n    'Do it.'\n    {body}\n")
    in_kernel = live.search_for({"f": runpy.run_path(script)["f"]}, lambda file: Path(file).name)
    as_saved = find_function(read(Submission("s", {"work.py": script.read_bytes()})), "f")
    for search in (in_kernel, as_saved):
        assert (bool(search.plans), search.only_stub) == (written, not written)
