"""Shows each exercise as a pytest test, where a repository asks for that.

Every pytest run on the machine loads this module, so it imports Lemmata's code only when asked.
"""

import pytest


def pytest_addoption(parser: pytest.Parser) -> None:
    group = parser.getgroup("lemmata")
    group.addoption("--lemmata", action="store_true", help="test the exercises that you attempt")
    group.addoption(
        "--lemmata-assignment", action="append", metavar="FILE", help="test this assignment or lab"
    )
    parser.addini("lemmata_assignment", "an assignment file or lab, whose exercises become tests")
    parser.addini("lemmata_work", "the file or folder that holds your work", default=".")


def pytest_configure(config: pytest.Config) -> None:
    if len(files := config.getoption("lemmata_assignment") or []) > 1:
        raise pytest.UsageError(
            f"--lemmata-assignment is given more than once ({', '.join(map(repr, files))}). "
            "Run pytest once for each. To set a default, use lemmata_assignment in pytest.ini."
        )


@pytest.hookimpl(tryfirst=True)  # before -k and -m choose among the tests
def pytest_collection_modifyitems(
    session: pytest.Session, config: pytest.Config, items: list[pytest.Item]
) -> None:
    asked = config.getoption("lemmata") or config.getoption("lemmata_assignment")
    if asked or (config.getini("lemmata_assignment") and _runs_everything(config)):
        from lemmata.checker.student.pytest_items import WorkCollector

        items += session.genitems(
            WorkCollector.from_parent(session, name="lemmata", nodeid="lemmata")
        )


def _runs_everything(config: pytest.Config) -> bool:
    named = {(config.invocation_params.dir / each).resolve() for each in config.args}
    return config.args_source != config.ArgsSource.ARGS or config.rootpath.resolve() in named
