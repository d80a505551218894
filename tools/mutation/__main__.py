"""Mutates a topic's numeric code and counts the mutants that its laws kill: docs/mutation.md."""

import argparse
import json
import os
import sys
import tomllib
from collections import Counter
from collections.abc import Iterable
from pathlib import Path

# Before NumPy loads: a fork has no worker threads, and its time limit counts CPU.
os.environ.update(OPENBLAS_NUM_THREADS="1", OMP_NUM_THREADS="1")

from mutants import Mutant, mutants_of
from trial import Baseline, Trial

from lemmata.reference.kit.topics import topic_names

HERE = Path(__file__).resolve().parent
ROOT = HERE.parents[1]
NOT_NUMERIC = ("__init__", "symbolic", "laws", "chapter")
TARGET = 0.95


def explanations(topic: str) -> dict[str, str]:
    """Each explained mutant's kind: `equivalent` or `missed`."""
    path = HERE / "survivors" / f"{topic}.toml"
    groups = tomllib.loads(path.read_text(encoding="utf-8")) if path.exists() else {}
    return {
        name: kind
        for kind in ("equivalent", "missed")
        for group in groups.get(kind, [])
        if group["why"]
        for name in group["mutants"]
    }


def killed_among(mutants: Iterable[Mutant], trial: Trial) -> set[str]:
    killed = set()
    killers: list[Baseline] = []
    for mutant in mutants:
        lines = {(str(mutant.path), line) for line in mutant.statement or ()}
        reaching = [law for law in trial.baselines if not lines or lines & law.reached]
        # Neighbouring mutants tend to fall to the same law.
        recent = killers[-6:]
        reaching.sort(key=lambda law: law.seconds / (1 + 4 * sum(law is k for k in recent)))
        if reaching and (killer := trial.killer(mutant.path, mutant.source, reaching)):
            killed.add(mutant.name)
            killers.append(killer)
    return killed


def run(topic: str, *, survivors_only: bool, guards: bool) -> bool:
    """Print the topic's unexplained survivors and its kill rate; true if both are acceptable."""
    folder = ROOT / "reference" / topic
    sources = {path: path.read_text(encoding="utf-8") for path in sorted(folder.glob("*.py"))}
    numeric = [path for path in sources if not path.name.startswith(NOT_NUMERIC)]
    every = [mutant for path in numeric for mutant in mutants_of(path, sources[path])]
    counted = [mutant for mutant in every if guards or not mutant.guard]
    explained = explanations(topic)

    memory = ROOT / "build" / "mutation" / f"{topic}.json"
    killed: set[str] = set()
    due = counted
    if survivors_only and memory.exists():
        killed = set(json.loads(memory.read_text()))
        due = [m for m in counted if m.name not in killed and m.name not in explained]
    if due:
        trial = Trial(topic, sources, numeric)
        if trial.killer(numeric[0], sources[numeric[0]], trial.baselines):
            sys.exit(f"{topic}: a law fails on the true code when it is run a second time")
        killed |= killed_among(due, trial)
    memory.parent.mkdir(parents=True, exist_ok=True)
    memory.write_text(json.dumps(sorted(killed)))

    tally: Counter[str] = Counter()
    for mutant in counted:
        fate = "killed" if mutant.name in killed else explained.get(mutant.name, "unexplained")
        tally[fate] += 1
        if fate == "unexplained":
            print(f"{mutant.path.relative_to(ROOT)}:{mutant.line}\n  - {mutant.was}")
            print(f"  + {json.dumps(mutant.name, ensure_ascii=False)},")
    for name in sorted(explained.keys() - ({mutant.name for mutant in every} - killed)):
        print(f"explained, but killed or gone: {name}")
    changing = len(counted) - tally["equivalent"]
    print(
        f"{topic}: killed {tally['killed']} of {changing} ({tally['killed'] / changing:.1%}); "
        f"{tally['missed']} missed, {tally['unexplained']} unexplained; not counted: "
        f"{tally['equivalent']} equivalent, {len(every) - len(counted)} in guards and messages",
        flush=True,
    )
    return tally["killed"] >= TARGET * changing and not tally["unexplained"]


def main() -> None:
    parser = argparse.ArgumentParser(prog="python tools/mutation", description=__doc__)
    parser.add_argument("topics", nargs="*", metavar="TOPIC", help="default: all")
    parser.add_argument(
        "--survivors", action="store_true", help="run only new mutants and unexplained survivors"
    )
    parser.add_argument("--guards", action="store_true", help="count guards and messages too")
    options = parser.parse_args()
    if unknown := set(options.topics) - set(topic_names()):
        parser.error(f"no such topic: {', '.join(sorted(unknown))}")
    os.chdir(ROOT)  # mutmut looks here for its settings
    passed = [
        run(topic, survivors_only=options.survivors, guards=options.guards)
        for topic in options.topics or topic_names()
    ]
    sys.exit(0 if all(passed) else 1)


main()
