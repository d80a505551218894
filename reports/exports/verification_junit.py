"""A verification of the reference as JUnit XML: a suite for each topic, a case for each law."""

from lemmata.reference.kit.verification import Verification
from lemmata.reports.exports.junit import Case, junit_xml
from lemmata.reports.summary.evidence import breakage_text


def verification_junit(run: Verification) -> bytes:
    suites: dict[str, list[Case]] = {}
    for outcome in run.outcomes:
        if outcome.holds:
            detail = f"{outcome.evidence}: {outcome.detail}"
            case = Case(outcome.law, "passed", detail=detail, seconds=outcome.seconds)
        else:
            case = Case(
                outcome.law or "import",
                "failure" if outcome.law else "error",
                outcome.detail,
                breakage_text(outcome, run),
                outcome.seconds,
            )
        suites.setdefault(outcome.topic, []).append(case)
    return junit_xml("lemmata verify", suites)
