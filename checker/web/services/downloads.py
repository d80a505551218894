"""What the instructor takes away."""

import io
import re
from zipfile import ZIP_DEFLATED, ZipFile

from lemmata.checker.course import gradebooks
from lemmata.checker.course.roster import Person
from lemmata.checker.web.services.course_service import Classroom
from lemmata.reports.markup.text import one_line


def submissions_zip(room: Classroom) -> bytes:
    """Each student's last submission, in Blackboard's layout, whose names tell `grade` the time."""
    content = io.BytesIO()
    with ZipFile(content, "w", ZIP_DEFLATED) as archive:
        for student, receipt in room.latest().items():
            person = room.people[student]
            user = _user(person, room)
            stem = f"Lemmata_{user}_attempt_{room.local(receipt.received):%Y-%m-%d-%H-%M-%S}"
            archive.writestr(
                f"{stem}.txt", f"Name: {one_line(person.name or person.id)} ({user})\n"
            )
            for name, text in room.store.files(receipt).items():
                archive.writestr(f"{stem}_{name}", text)
    return content.getvalue()


def _user(person: Person, room: Classroom) -> str:
    """Moodle's participant ids mean nothing outside its own downloads."""
    known_by = person.email if room.roster.platform == "moodle" and person.email else person.id
    return re.sub(r"[/\\\x00-\x1f]", lambda found: f"%{ord(found[0]):02X}", known_by)


def platform_gradebook(room: Classroom) -> bytes:
    """The roster filled in, where it is a platform's own download. Raises CannotRun."""
    students = {student.id: student for student in room.results().students}
    return gradebooks.find_column(room.roster, room.settings).filled(students)
