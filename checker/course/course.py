"""One assignment's class: who is in it, when their work was due, and where their marks go."""

from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

from lemmata.checker.assignment.deadlines import Deadline
from lemmata.checker.assignment.model import Assignment
from lemmata.checker.course import enrolment, feedback_zip, gradebooks, group_uploads, groups
from lemmata.checker.course.directory import Directory, named_in, with_extensions
from lemmata.checker.course.matching import Identity, Matching, match
from lemmata.checker.course.roster import Person, Roster, read_roster
from lemmata.checker.errors import CannotRun, suggestion
from lemmata.checker.runs import output
from lemmata.checker.submissions import Collection
from lemmata.reports.markup.text import counted, one_line
from lemmata.reports.record import Results, StudentResult

MOST_NAMED = 5


class Course:
    """Made before any grading, so that a faulty list costs no wait."""

    def __init__(self, assignment: Assignment, collection: Collection, download: Path | None):
        self._settings, self._collection = assignment.settings, collection
        self.notes: list[str] = []
        paths = filter(None, (assignment.roster_path, download))
        rosters = [group_uploads.with_group_column(read_roster(p), collection) for p in paths]
        self._group_uploads: dict[str, str] = {}  # by submission: the group whose name it has
        if rosters and self._settings.groups is not False:
            self._group_uploads = group_uploads.named_for_groups(collection, rosters)
        self._handins = {h.id: h for h in collection.handins if h.id not in self._group_uploads}
        self._handed_in = set(self._handins)
        self._everyone = [
            Identity(h.id, h.name, collection.platform) for h in self._handins.values()
        ]
        self._lists: list[Matching] = []  # the first says who is absent
        if rosters[1:] and rosters[1].platform == collection.platform:
            self._identify(rosters[1])
        for roster in rosters:
            self._add_list(roster)
        self._groups = {
            student: person.group
            for matching in self._lists
            if matching.roster is group_uploads.listing_groups(rosters)
            for student, person in self._rows(matching).items()
            if person.group
        }
        self._gradebook = self._find_gradebook(is_required=bool(download))
        platform = self._gradebook.roster.platform if self._gradebook else collection.platform
        self.gradebook_name = gradebooks.file_name(platform) if platform != "plain" else ""
        self.policy = assignment.policy
        self._times: dict[str, str] = {}
        if deadline := self.policy.deadline:
            for matching in self._lists:
                times = enrolment.times(
                    matching, self._rows(matching), deadline, collection.platform
                )
                self._times = times | {s: t for s, t in self._times.items() if t or s not in times}
            try:
                self.policy = replace(self.policy, deadline=self._with_extensions(deadline))
            except CannotRun as problem:
                raise CannotRun(f"{assignment.path}: {problem}") from None

    def _match(self, roster: Roster) -> Matching:
        return match(
            roster, self._everyone, self._handed_in, known_to_fit=bool(self._group_uploads)
        )

    def _identify(self, download: Roster) -> None:
        """The platform's own list has the names and emails that its zip may lack."""
        people = self._match(download).people
        self._everyone = [
            who._replace(name=person.name or who.name, known_as=person)
            if (person := people.get(who.id))
            else who
            for who in self._everyone
        ]

    def _add_list(self, roster: Roster) -> None:
        matching = self._match(roster)
        self.notes += matching.notes
        if not self._lists:
            people = matching.people
            self._everyone = [who._replace(known_as=people.get(who.id)) for who in self._everyone]
            self._everyone += (
                Identity(enrolment.absentee_id(p, self._handed_in), p.name, roster.platform, p)
                for p in matching.absent
            )
        self._lists.append(matching)

    def _rows(self, matching: Matching) -> dict[str, Person]:
        """Each student's entry in a list, whether or not they handed anything in."""
        absent = matching.absent if matching is self._lists[0] else []
        return matching.people | {enrolment.absentee_id(p, self._handed_in): p for p in absent}

    def _find_gradebook(self, *, is_required: bool) -> gradebooks.Gradebook | None:
        if is_required or any(each.roster.platform != "plain" for each in self._lists):
            try:
                return gradebooks.find_column(self._lists[-1].roster, self._settings)
            except CannotRun as problem:
                if is_required:
                    raise
                self.notes.append(f"The roster was not filled in as a gradebook. {problem}")
        return None

    def _with_extensions(self, deadline: Deadline) -> Deadline:
        """By student: those in the assignment, and else those that the platform shows."""
        # Without a list, an extension that fits nobody may be for work that has yet to come.
        notes = None if self._lists else self.notes
        deadline = with_extensions(deadline, self._everyone, notes, self._groups)
        for matching in self._lists:
            granted = enrolment.extensions_granted(matching, self._rows(matching), deadline)
            deadline = replace(deadline, extensions=granted | deadline.extensions)
        return deadline

    def submission_of(self, text: str) -> str:
        """The id of the one submission that an id, email or name stands for, or of its group."""
        directory = Directory(self._everyone, self._groups)
        students = directory.find(text) or directory.members(text)
        wanted = {self._groups[student] for student in students if student in self._groups}
        groups_of = {s: self._groups.get(s) for s in self._handed_in} | self._group_uploads
        found = students & self._handed_in or {s for s in groups_of if groups_of[s] in wanted}
        if len(found) == 1:
            return found.pop()
        if found:
            raise CannotRun(f"{text} could be {' or '.join(sorted(found))}.")
        advice = suggestion(text, sorted(self._handed_in))
        raise CannotRun(f"There is no submission from {text}.{advice}")

    def enrol(self, results: Results) -> None:
        """Add what the lists say: names, absences, times and groups. This completes `policy`."""
        deadline = self.policy.deadline
        graded = {student.id: student for student in results.students}
        results.students = [s for s in results.students if s.id not in self._group_uploads]
        if self._lists:
            enrolment.enrol(results, self._lists[0], self._handed_in)
        self._hold_absences_in_doubt(results)
        self._share_group_work(results, graded)
        if deadline:
            deadline = groups.with_shared_extensions(deadline, results.students)
            self.policy = replace(self.policy, deadline=deadline)
            self._add_times(results.students, deadline)
            enrolment.await_extensions(results, deadline)
            enrolment.note_unknown_times(results, deadline, self._collection.platform)
        shared_files = group_uploads.sharing_files(self._collection)
        for student in results.students:
            student.group = student.group or shared_files.get(student.id, "")
        results.notes += self.notes

    def _hold_absences_in_doubt(self, results: Results) -> None:
        recorded = {
            student
            for matching in self._lists
            for student in enrolment.on_record(self._rows(matching), self._handed_in)
        }
        if self._gradebook:
            awaiting = self._gradebook.awaiting_marks()
            recorded |= {s for s, p in self._rows(self._lists[-1]).items() if p.id in awaiting}
        named = named_in(list(self._collection.unassigned), self._everyone)
        unplaced = self._of_unknown_groups() if self._lists else []
        # Moodle's worksheet shows each member of a group as having handed in.
        is_listed = any(each.roster.platform == "moodle" for each in self._lists)
        for student in (student for student in results.students if student.absent):
            if unplaced and (student.id in recorded or not is_listed):
                student.pending = (
                    "A group's submission may be theirs, but its members are not known."
                )
            elif student.id in recorded:
                student.pending = "A submission is on record, but is not in this download."
            elif student.id in named:
                student.pending = "A file that was not graded may be the missing submission."
        if unplaced and any(student.absent for student in results.students):
            results.notes.append(
                f"No list says who is in {_some(unplaced)}. Give a roster with a column called "
                "“group”, or add groups = false to the assignment if this is not group work."
            )

    def _of_unknown_groups(self) -> list[str]:
        if self._settings.groups is False:
            return []
        handins = group_uploads.of_unknown_groups(list(self._handins.values()), self._lists)
        return [handin.name or handin.id for handin in handins]

    def _share_group_work(self, results: Results, graded: dict[str, StudentResult]) -> None:
        if not self._groups:
            return
        roster = group_uploads.listing_groups([matching.roster for matching in self._lists])
        are_teams = True if self._group_uploads else groups.declared(roster, self._settings.groups)
        owners = {s: self._groups.get(s, "") for s in self._handed_in} | self._group_uploads
        groups.Groups(
            self._groups,
            are_teams,
            uploads={name: graded[s] for s, name in self._group_uploads.items() if s in graded},
            withheld={name for s, name in owners.items() if s not in graded},
            times=self._times,
        ).share(results)

    def _add_times(self, students: Sequence[StudentResult], deadline: Deadline) -> None:
        handins = {handin.id: handin for handin in self._collection.handins}
        listed = dict(self._times)
        for submission in self._group_uploads:  # its id is nobody's on a list
            listed.pop(submission, None)
        for student in students:
            if student.shared_submission in self._group_uploads and student.id in self._times:
                known = listed.get(student.shared_submission)
                listed[student.shared_submission] = known or self._times[student.id]
        for student in (student for student in students if not student.absent):
            source = student.shared_submission or student.id
            student.submitted_at = student.submitted_at or listed.get(source, "")
            is_unread = source in listed and not student.submitted_at
            student.late_unknown = is_unread and deadline.per_day > 0
            enrolment.weigh_attempts(student, handins[source], deadline)

    def feedback_names(self, results: Results) -> dict[str, str]:
        """Whose page goes under each name in the feedback zip. Notes those that cannot go."""
        lists = [each for each in self._lists if each.roster.platform == self._collection.platform]
        ids = {student: person.id for each in lists for student, person in self._rows(each).items()}
        names, left_out = feedback_zip.names(self._collection, results.students, ids)
        if left_out:
            results.notes.append(
                f"{self._collection.platform.title()} cannot take {counted(len(left_out), 'page')} "
                f"from {feedback_zip.NAME}. Send them from students/ yourself: {_some(left_out)}."
            )
        return names

    def write_gradebook(self, out: Path, results: Results, earlier: gradebooks.Shares) -> None:
        for name in {*map(gradebooks.file_name, gradebooks.PLATFORMS)} - {self.gradebook_name}:
            output.remove(out, name)
        if self.gradebook_name == gradebooks.file_name("moodle"):
            results.notes.append(gradebooks.MOODLE_SKIPS)
        if self._gradebook:
            ids = {student: person.id for student, person in self._rows(self._lists[-1]).items()}
            content = self._gradebook.filled(
                {ids[s.id]: s for s in results.students if s.id in ids}, earlier
            )
        elif self.gradebook_name:
            content = self._gradebook_from_scratch(results)
        else:
            return
        output.put(out, self.gradebook_name, content)

    def _gradebook_from_scratch(self, results: Results) -> bytes:
        """Only for those whose id is the platform's own: any other could be someone else's."""
        platform = self._collection.platform
        known = self._handed_in
        # On Moodle either every folder is a group's or none is, whatever some groups are called.
        like_groups = sum(map(group_uploads.seems_a_groups, self._handins.values()))
        if platform == "moodle" and 4 * like_groups > len(known):
            known = set()
        if self._lists and self._lists[0].roster.has_ids_of(platform):
            known = known | (self._rows(self._lists[0]).keys() - self._handed_in)
        present = [student for student in results.students if not student.absent]
        students = [student for student in present if student.id in known]
        content, note = gradebooks.from_scratch(platform, results, students, self._settings)
        if left_out := [student.id for student in present if student.id not in known]:
            note += f" Until then it leaves out group work: {_some(left_out)}."
        results.notes.append(note)
        return content


def _some(names: list[str]) -> str:
    more = f" and {len(names) - MOST_NAMED} more" if names[MOST_NAMED:] else ""
    return ", ".join(map(one_line, names[:MOST_NAMED])) + more
