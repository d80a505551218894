"""Typed answers, side by side with Math-Verify: right verdicts and CPU time per answer.

    pip install math-verify
    python benchmarks/typed_maths.py [CASES.jsonl]

Math-Verify has no "unreadable", so every checker is scored on accepting or not. It is given each
answer as LaTeX between dollars, and the expected value both as SymPy and as LaTeX, which are
scored apart. Each checker is warmed on one unrelated answer, then sees each case once.
"""

import json
import logging
import statistics
import sys
import time
from collections.abc import Callable
from importlib.metadata import version
from pathlib import Path
from typing import Any

import math_verify
import sympy as sp

import lemmata

SAMPLE = Path(__file__).parent.parent / "tests" / "maths" / "typed-answers.jsonl"
Checker = Callable[[dict[str, Any]], bool]


def ours(case: dict[str, Any]) -> bool:
    return lemmata.compare(case["answer"], case["sympy"], case["variables"]).verdict == "equivalent"


def ours_with_proof(case: dict[str, Any]) -> bool:
    result = lemmata.compare(case["answer"], case["sympy"], case["variables"])
    return result.proved or result.verdict == "equivalent"


def theirs(expected: str) -> Checker:
    def accepts(case: dict[str, Any]) -> bool:
        return math_verify.verify(
            case[expected], math_verify.parse(f"${case['answer'].strip('$')}$")
        )

    return accepts


def prepared(case: dict[str, Any]) -> dict[str, Any]:
    symbols = {name: sp.Symbol(name, real=True) for name in case["variables"]}
    expected = sp.sympify(case["expected"], locals=symbols)
    latex = sp.latex(expected, ln_notation=True)
    return case | {"sympy": expected, "latex": math_verify.parse(f"${latex}$")}


def forget() -> None:
    """Empty the caches of earlier work, so that no checker gains from the one before it."""
    sp.core.cache.clear_cache()
    for name, module in list(sys.modules.items()):
        if name.startswith(("lemmata.", "math_verify.")):
            for function in vars(module).values():
                if hasattr(function, "cache_info") and function.cache_info().maxsize:
                    function.cache_clear()


def report(name: str, checker: Checker, cases: list[dict[str, Any]]) -> None:
    forget()
    checker(prepared({"answer": "|q|^2", "expected": "q**2", "variables": {"q": "real"}}))
    times, right, wrongly_accepted = [], 0, 0
    for case in cases:
        start = time.process_time()
        accepted = checker(case)
        times.append(1000 * (time.process_time() - start))
        right += accepted == (case["verdict"] == "equivalent")
        wrongly_accepted += accepted and case["verdict"] != "equivalent"
    tail = statistics.quantiles(times, n=100, method="inclusive")[-1]
    figures = statistics.median(times), tail, max(times)
    print(
        f"| {name} | {right}/{len(cases)} | {wrongly_accepted} |", *(f"{x:.1f} |" for x in figures)
    )


def main(path: Path = SAMPLE) -> None:
    logging.disable()
    cases = [prepared(json.loads(line)) for line in path.read_text(encoding="utf-8").splitlines()]
    rival = f"Math-Verify {version('math-verify')}"
    print("| checker | right | wrongly accepted | median ms | 99th percentile ms | worst ms |")
    print("|---|---|---|---|---|---|")
    report("Lemmata", ours, cases)
    report("Lemmata, also asked for a proof", ours_with_proof, cases)
    report(f"{rival}, expected as SymPy", theirs("sympy"), cases)
    report(f"{rival}, expected as LaTeX", theirs("latex"), cases)


if __name__ == "__main__":
    main(*map(Path, sys.argv[1:]))
