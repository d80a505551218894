"""Works out which submissions in a download are a group's, and which group's."""

import re
from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import replace

from lemmata.checker.course import worksheets
from lemmata.checker.course.matching import Matching, may_be
from lemmata.checker.course.roster import Roster, loose_id
from lemmata.checker.course.tables import plain
from lemmata.checker.submissions import Collection, StudentFiles, kinds
from lemmata.checker.submissions.collecting.platforms import is_group_name


def group_key(name: str) -> str:
    """Reduces a group's name to what is left of it in any platform's file names.

    >>> {group_key(name) for name in ("Group 03", "group3", "team_3", "3")}
    {'3'}
    """
    return loose_id(re.sub(r"^(?:team|group|gruppe|grp)(?=.)", "", plain(name))) or name


def _label(handin: StudentFiles) -> str:
    return handin.name or handin.id


def with_group_column(roster: Roster, collection: Collection) -> Roster:
    """Finds a translated worksheet's group column: the one that names the download's folders."""
    if (roster.platform, collection.platform) != ("moodle", "moodle") or roster.has_groups:
        return roster
    folders, table = {group_key(handin.name) for handin in collection.handins}, roster.table
    for column in range((worksheets.columns(table).name or 0) + 1, len(table.header)):
        if 2 * len(folders & {group_key(row.text(column)) for row in table.rows}) > len(folders):
            people = [replace(person, group=person.row.text(column)) for person in roster.people]
            return replace(roster, people=people)
    return roster


def named_for_groups(collection: Collection, rosters: Sequence[Roster]) -> dict[str, str]:
    """Returns the group for each submission that is named after one, and not after a student."""
    listing = rosters[-1] if rosters[-1].has_groups else rosters[0]
    sizes = Counter(person.group for person in listing.people if person.group)
    by_key = defaultdict(list)
    for name in sizes:
        by_key[group_key(name)].append(name)
    found = {}
    for handin in collection.handins:
        label = _label(handin)
        names = by_key.get(group_key(label), [])
        if len(names) > 1:  # such as 1-11 and 11-1
            names = [name for name in names if _words(name) == _words(label)]
        is_id = collection.platform in ("plain", "blackboard")
        is_a_student = any(r.named(label) or (is_id and r.find(handin.id)) for r in rosters)
        if len(names) != 1 or is_a_student:
            continue
        if collection.platform == "plain" and _is_a_folder_of_students(handin, rosters[0]):
            continue
        # Moodle puts everyone who has no group in one, which has no id, though they never met.
        if collection.platform != "moodle" or handin.id.isdigit() or sizes[names[0]] == 1:
            found[handin.id] = names[0]
    uploads = Counter(found.values())
    return {handin: name for handin, name in found.items() if uploads[name] == 1}


def _is_a_folder_of_students(handin: StudentFiles, roster: Roster) -> bool:
    """Whether a folder holds several students' work, as a tutorial group's does."""
    paths = (file.name for parsed, entry in handin.entries for file in entry.files(parsed.file))
    stems = {kinds.stem_of(path.partition("/")[0]) for path in paths}
    pieces = {piece for stem in stems for piece in (stem, stem.partition("_")[0])}
    return len({p for piece in pieces for p in roster.find(piece) or roster.named(piece)}) > 1


def _words(name: str) -> list[str]:
    return re.findall(r"[^\W_]+", name.casefold())


def sharing_files(collection: Collection) -> dict[str, str]:
    """Names the group of each submission whose files Canvas repeats under several members."""
    owners = defaultdict(set)
    for handin in collection.handins:
        owners[frozenset(parsed.upload for parsed, _ in handin.entries)].add(handin.id)
    shared = (ids for uploads, ids in owners.items() if len(ids) > 1 and all(uploads))
    return {member: " + ".join(sorted(ids)) for ids in shared for member in ids}


def unknown_groups(handins: Sequence[StudentFiles], lists: Sequence[Matching]) -> list[str]:
    """Returns the names of submissions that seem to be a group's, whose members no list gives."""
    others, renamed = [], []
    for handin in handins:
        people = [each.people[handin.id] for each in lists if handin.id in each.people]
        if not people:
            others.append(handin)
        elif not any(may_be(person.name, handin.name) for person in people):
            renamed.append(handin)
    # Canvas gives a group's upload one member's id, and the group's name in place of theirs.
    is_canvas = any(parsed.upload for handin in renamed for parsed, _ in handin.entries)
    if is_canvas and 2 * len({handin.name for handin in renamed}) > len(handins):
        return list(map(_label, renamed))
    listed = {group_key(p.group) for each in lists for p in each.roster.people if p.group}
    named = {h.id for h in handins if looks_like_group_work(h) or group_key(_label(h)) in listed}
    return [_label(handin) for handin in others + renamed if handin.id in named]


def looks_like_group_work(handin: StudentFiles) -> bool:
    """Judges by the name alone. Older Moodles name each member's copy `Group 1-Ann Lee`."""
    return is_group_name(_label(handin)) and not re.search(r"\w-\w+ \w", handin.name)
