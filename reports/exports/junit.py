"""JUnit XML, which CI services read."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Literal
from xml.etree.ElementTree import Element, SubElement, indent, tostring

from lemmata.reports.markup.text import one_line, visible


@dataclass(frozen=True)
class Case:
    name: str
    result: Literal["passed", "failure", "error", "skipped"]
    message: str = ""  # one line on why it did not pass
    detail: str = ""
    seconds: float = 0.0


def junit_xml(title: str, suites: Mapping[str, Sequence[Case]]) -> bytes:
    """Any text is safe to pass: characters that XML forbids are spelt out."""
    everything = [case for cases in suites.values() for case in cases]
    root = Element("testsuites", _totals(title, everything))
    for name, cases in suites.items():
        suite = SubElement(root, "testsuite", _totals(name, cases))
        for case in cases:
            names = {"classname": one_line(name), "name": one_line(case.name)}
            element = SubElement(suite, "testcase", names, time=f"{case.seconds:.3f}")
            if case.result != "passed":
                verdict = SubElement(element, case.result, message=one_line(case.message))
                verdict.text = visible(case.detail)
            elif case.detail:
                SubElement(element, "system-out").text = visible(case.detail)
    indent(root)
    xml: bytes = tostring(root, encoding="utf-8", xml_declaration=True)
    return xml + b"\n"


def _totals(name: str, cases: Sequence[Case]) -> dict[str, str]:
    results = [case.result for case in cases]
    return {
        "name": one_line(name),
        "tests": str(len(cases)),
        "failures": str(results.count("failure")),
        "errors": str(results.count("error")),
        "skipped": str(results.count("skipped")),
        "time": f"{sum(case.seconds for case in cases):.3f}",
    }
