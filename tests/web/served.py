"""A real `lemmata serve` on a free port of loopback, and people who use it."""

import csv
import io
import re
import subprocess
import sys
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing

import httpx

RIGHT = """import numpy as np

def sigmoid(z):
    small = np.exp(-np.abs(z))
    return np.where(np.asarray(z) >= 0, 1, small) / (1 + small)
"""
MIRRORED = RIGHT.replace(">=", "<=")
ENDLESS = "def sigmoid(z):\n    while True:\n        pass\n"
PATIENCE = 240  # seconds; only a failure waits so long


class Server:
    def __init__(self, folder, *arguments):
        self.folder, self.log = folder, folder / "server.log"
        command = [sys.executable, "-P", "-c", "from lemmata.checker.cli import main; main()"]
        with self.log.open("a") as log:
            self.process = subprocess.Popen(
                [*command, "serve", "--port", "0", *map(str, arguments)],
                cwd=folder,
                stdout=subprocess.PIPE,
                stderr=log,
                text=True,
                start_new_session=True,  # or Linux shares one slice between it and its users
            )
        self.greeting = self.process.stdout.readline()
        assert self.greeting.startswith("Serving"), self.log.read_text()
        self.url = self.greeting.split()[-1].rstrip("/")

    def links(self):
        with (self.folder / "week.links.csv").open(encoding="utf-8-sig") as file:
            return {row["id"]: row["link"] for row in csv.DictReader(file)}

    def user(self, who=None):
        return User(self.url, who and self.links()[who])

    def close(self):
        """Gives all that it printed."""
        self.process.terminate()
        with self.process.stdout as output:
            self.process.wait(PATIENCE)
            return self.greeting + output.read() + self.log.read_text()


class User(httpx.Client):
    def __init__(self, url, link=None):
        super().__init__(
            base_url=url,
            follow_redirects=True,
            timeout=PATIENCE,
            trust_env=False,
            verify=False,  # plain HTTP needs no certificates, which are slow to load
            limits=httpx.Limits(keepalive_expiry=1),  # well before the server hangs up
        )
        self.token = ""
        if link:
            self.read_token("/class/manage" if "/class/" in self.get(link).url.path else "/")

    def read_token(self, path):
        self.token = re.search(r'name="token" value="(\w+)"', self.get(path).text)[1]

    def send_form(self, path, fields=None, **options):
        return self.post(path, data={"token": self.token, **(fields or {})}, **options)

    def save(self, exercise, code=None, wait=True, **answers):
        fields = {"code": code} if code else {f"part-{k}": v for k, v in answers.items()}
        reply = self.send_form(f"/exercise/{exercise}", fields, follow_redirects=wait)
        return self.feedback(exercise) if reply.status_code == 202 else reply

    def feedback(self, exercise):
        while (reply := self.get(f"/exercise/{exercise}")).status_code == 202:
            pass
        return reply

    def submit(self):
        return self.send_form("/submit")

    def grades(self):
        """The instructor's gradebook, once nothing is being graded."""
        give_up = time.monotonic() + PATIENCE
        while "being graded</span>" in self.get("/class/").text:
            assert time.monotonic() < give_up
            time.sleep(0.5)
        return rows_of(self.get("/class/grades.csv").content)


def rows_of(sheet):
    return {row["id"]: row for row in csv.DictReader(io.StringIO(sheet.decode("utf-8-sig")))}


def crowd(server, work, pause=0.0, checks=False):
    """Each student opens their link, saves their code and submits. With `checks`, each also asks
    for feedback. Gives the seconds that each page took, and each piece of feedback.
    """
    links, pages, feedback = server.links(), [], []

    def hand_in(student):
        with closing(User(server.url, links[student])) as user:
            replies = [user.get("/"), user.get("/exercise/sigmoid")]
            replies.append(user.save("sigmoid", work[student], wait=False))
            started = time.monotonic()
            if checks and work[student] != ENDLESS:
                user.feedback("sigmoid")
                feedback.append(time.monotonic() - started)
            replies += [receipt := user.submit(), *receipt.history]
            assert "Received" in receipt.text and all(r.status_code < 400 for r in replies)
            pages.extend(reply.elapsed.total_seconds() for reply in replies)
            if checks and work[student] == ENDLESS:
                user.get("/exercise/sigmoid")

    with ThreadPoolExecutor(len(work)) as threads:
        visits = []
        for student in work:
            visits.append(threads.submit(hand_in, student))
            time.sleep(pause)
    for visit in visits:
        visit.result()
    return pages, feedback
