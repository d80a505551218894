"""Writes JUnit XML, which CI services read."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Literal
from xml.etree.ElementTree import Element, SubElement, indent, tostring

from lemmata.reports.markup.text import one_line, visible
from lemmata.reports.record import ExerciseInfo, ExerciseResult, Results
from lemmata.reports.summary.own_work import Feedback, verdict_and_mark
from lemmata.reports.summary.student_summary import headline, paired


@dataclass(frozen=True)
class Case:
    name: str
    result: Literal["passed", "failure", "error", "skipped"]
    message: str = ""  # one line on why it did not pass
    detail: str = ""
    seconds: float = 0.0


def own_work_cases(feedback: Feedback, details: Mapping[str, str]) -> list[Case]:
    """A case for each exercise of one's own work. `details` is their feedback as text, by id."""
    return [
        _case(info, result, details.get(info.id, ""), info.id not in feedback.unmarked)
        for info, result in feedback.pairs
    ]


def class_junit(results: Results) -> bytes:
    """A class's marks, with a suite for each student. The full feedback is left to their pages."""
    suites = {
        student.id: [_case(i, r, r.message) for i, r in paired(results.exercises, student)]
        for student in results.students
    }
    return junit_xml(results.title, suites)


def _case(info: ExerciseInfo, result: ExerciseResult, detail: str, marked: bool = True) -> Case:
    """One result as a test case. An open mark is skipped, and a fault of ours is an error."""
    if result.status == "correct":
        return Case(info.id, "passed")
    words = ", ".join(filter(None, verdict_and_mark(result, marked)))
    message = f"{words}. {headline(info, result)}".strip()
    if result.status == "review":
        return Case(info.id, "error" if result.our_fault else "skipped", message, detail)
    return Case(info.id, "failure", message, detail)


def junit_xml(title: str, suites: Mapping[str, Sequence[Case]]) -> bytes:
    """The XML for these suites, by name. Characters that XML forbids are spelt out."""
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
