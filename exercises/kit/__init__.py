"""What exercises are written with, in the bank and in an instructor's own files."""

from lemmata.exercises.kit.arguments import (
    Case,
    function_argument,
    generator_argument,
    seeded,
    written_value,
)
from lemmata.exercises.kit.code import Check, CodeExercise, Mistake
from lemmata.exercises.kit.parts import (
    Choice,
    Derivation,
    Formula,
    Number,
    Trace,
    Witness,
    Written,
)
from lemmata.exercises.kit.scales import Scale
from lemmata.exercises.kit.typed import Question, Reading, TypedExercise, WrongAnswer, grid

Exercise = CodeExercise | TypedExercise

__all__ = [
    "Case",
    "Check",
    "Choice",
    "CodeExercise",
    "Derivation",
    "Exercise",
    "Formula",
    "Mistake",
    "Number",
    "Question",
    "Reading",
    "Scale",
    "Trace",
    "TypedExercise",
    "Witness",
    "Written",
    "WrongAnswer",
    "function_argument",
    "generator_argument",
    "grid",
    "seeded",
    "written_value",
]
