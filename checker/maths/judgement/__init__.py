"""Decides whether an answer means what the expected one does, and if not, how it differs."""

from lemmata.checker.maths.judgement.evaluator import Evaluator
from lemmata.checker.maths.judgement.findings import UNDECIDED, Comparison, different
from lemmata.checker.maths.judgement.messages import Diagnosis
from lemmata.checker.maths.judgement.rounding import Figure, Rounding
from lemmata.checker.maths.judgement.scalars import same_scalar
from lemmata.checker.maths.judgement.working import without_working
