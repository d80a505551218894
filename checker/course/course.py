"""One assignment's class: who is in it, when their work was due, and where their marks go."""

from dataclasses import replace
from pathlib import Path

from lemmata.checker.assignment import Assignment
from lemmata.checker.course import enrolment, gradebooks
from lemmata.checker.course.directory import Directory, named_in, with_extensions
from lemmata.checker.course.matching import Matching, Who, match
from lemmata.checker.course.roster import Person, read_roster
from lemmata.checker.errors import CannotRun, suggestion
from lemmata.checker.grading import output
from lemmata.checker.submissions import Collection
from lemmata.reports.record import Results


class Course:
    """Made before any grading, so that a faulty list costs no wait."""

    def __init__(self, assignment: Assignment, collection: Collection, download: Path | None):
        self._settings, self._platform = assignment.settings, collection.platform
        self._handed_in = {handin.id for handin in collection.handins}
        self._everyone = [Who(h.id, h.name, collection.platform) for h in collection.handins]
        self._strays = list(collection.strays)
        self.notes: list[str] = []
        self._lists: list[Matching] = []  # the first says who is absent
        self._gradebook: gradebooks.Gradebook | None = None
        if assignment.roster_path:
            self._add_list(assignment.roster_path)
        if download:
            self._add_list(download)
        if download or any(each.roster.platform != "plain" for each in self._lists):
            try:
                self._gradebook = gradebooks.find_column(self._lists[-1].roster, self._settings)
            except CannotRun as problem:
                if download:
                    raise
                self.notes.append(f"The roster was not filled in as a gradebook. {problem}")
        self.policy = assignment.policy
        self._times: dict[str, str] = {}
        if deadline := self.policy.deadline:
            for matching in self._lists:
                self._times = enrolment.times(matching, deadline) | self._times
            # Without a list, an extension that fits nobody may be for work that has yet to come.
            notes = None if self._lists else self.notes
            try:
                deadline = with_extensions(deadline, self._everyone, notes)
            except CannotRun as problem:
                raise CannotRun(f"{assignment.path}: {problem}") from None
            self.policy = replace(self.policy, deadline=deadline)
        platform = self._gradebook.roster.platform if self._gradebook else self._platform
        self.gradebook_name = gradebooks.file_name(platform) if platform != "plain" else ""

    def _add_list(self, path: Path) -> None:
        roster = read_roster(path)
        matching = match(roster, self._everyone, self._handed_in)
        self.notes += matching.notes
        if not self._lists:
            people = matching.people
            self._everyone = [who._replace(known_as=people.get(who.id)) for who in self._everyone]
            self._everyone += (
                Who(enrolment.absentee_id(p, self._handed_in), p.name, roster.platform, p)
                for p in matching.absent
            )
        self._lists.append(matching)

    def submission_of(self, text: str) -> str:
        """The id of the one submission that an id, email or name stands for."""
        found = Directory(self._everyone).find(text) & self._handed_in
        if len(found) == 1:
            return found.pop()
        if found:
            raise CannotRun(f"{text} could be {' or '.join(sorted(found))}.")
        advice = suggestion(text, sorted(self._handed_in))
        raise CannotRun(f"There is no submission from {text}.{advice}")

    def enrol(self, results: Results) -> None:
        """Add what the lists say: names, absences and times."""
        if self._lists:
            enrolment.enrol(results, self._lists[0], self._handed_in)
        recorded = {s for each in self._lists for s, p in self._rows(each).items() if p.submitted}
        named = named_in(self._strays, self._everyone)
        for student in results.students:
            if not student.absent:
                student.submitted_at = student.submitted_at or self._times.get(student.id, "")
            elif student.id in recorded:
                student.pending = "A submission is on record, but is not in this download."
            elif student.id in named:
                student.pending = "A file that was not graded may be the missing submission."
        if deadline := self.policy.deadline:
            enrolment.await_extensions(results, deadline)
            enrolment.note_unknown_times(results, deadline, self._platform)
        results.notes += self.notes

    def _rows(self, matching: Matching) -> dict[str, Person]:
        """Each student's entry in a list, whether or not they handed anything in."""
        absent = matching.absent if matching is self._lists[0] else []
        return matching.people | {enrolment.absentee_id(p, self._handed_in): p for p in absent}

    def write_gradebook(self, out: Path, results: Results) -> None:
        for name in {*map(gradebooks.file_name, gradebooks.PLATFORMS)} - {self.gradebook_name}:
            output.remove(out, name)
        if self._gradebook:
            ids = {student: person.id for student, person in self._rows(self._lists[-1]).items()}
            content = self._gradebook.filled(
                {ids[s.id]: s for s in results.students if s.id in ids}
            )
        elif self.gradebook_name:
            students = [student for student in results.students if not student.absent]
            content, note = gradebooks.from_scratch(
                self._platform, results, students, self._settings
            )
            results.notes.append(note)
        else:
            return
        output.put(out, self.gradebook_name, content)
