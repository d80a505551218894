"""The packages that an autograder installs, at the versions that are installed here."""

from collections.abc import Iterable
from importlib import metadata

from packaging.requirements import InvalidRequirement, Requirement
from packaging.utils import canonicalize_name
from packaging.version import Version

from lemmata.checker.errors import CannotRun

COMMON = ("pandas", "scikit-learn")  # students' notebooks import these as a matter of course
FOR_A_GPU = ("nvidia", "cuda", "triton", "pytorch-triton")  # torch's CPU build needs none of these
UBUNTU = {
    "os_name": "posix",
    "sys_platform": "linux",
    "platform_system": "Linux",
    "platform_machine": "x86_64",
}


def pinned(libraries: Iterable[str], modules: Iterable[str]) -> str:
    """Lemmata's own needs, `libraries`, and whichever installed packages provide `modules`."""
    providers = metadata.packages_distributions() if modules else {}
    names = [*COMMON, *libraries, *(name for each in modules for name in providers.get(each, ()))]
    try:
        wanted = [Requirement("lemmata"), *map(Requirement, names)]
    except InvalidRequirement as error:
        raise CannotRun(f"--library needs a package's name: {error}") from None
    lines, seen = set(), set()
    for requirement in wanted:
        name = canonicalize_name(requirement.name)
        if (key := (name, str(requirement.specifier), *sorted(requirement.extras))) in seen:
            continue
        seen.add(key)
        try:
            installed = metadata.distribution(name)
        except metadata.PackageNotFoundError:
            installed = None
        if not installed or not requirement.specifier.contains(installed.version, True):
            requirement.marker = None
            lines.add(str(requirement))  # such as what only Linux needs
            continue
        lines.add(f"{name}=={Version(installed.version).public}")
        wanted += (
            need
            for need in map(Requirement, installed.requires or ())
            if not (name == "torch" and need.name.startswith(FOR_A_GPU))
            if not need.marker
            or any(need.marker.evaluate(UBUNTU | {"extra": e}) for e in ["", *requirement.extras])
        )
    return "".join(f"{line}\n" for line in sorted(lines) if not line.startswith("lemmata=="))
