"""The words and signs of the notation."""

from typing import TypeVar

from lemmata.checker.maths.core import TokenKind as T

_Meaning = TypeVar("_Meaning")


def words(text: str) -> list[str]:
    return text.split()


def word_set(text: str) -> frozenset[str]:
    return frozenset(text.split())


def by_spelling(table: dict[_Meaning, str]) -> dict[str, _Meaning]:
    """Turn a table of the spellings of each meaning into one of the meaning of each spelling."""
    return {word: meaning for meaning, text in table.items() for word in words(text)}


_GREEK_WORDS = words(
    "alpha beta gamma delta epsilon zeta eta theta iota kappa lambda mu nu xi pi rho "
    "sigma tau upsilon phi chi psi omega Gamma Delta Theta Lambda Xi Pi Sigma Phi Psi Omega"
)
GREEK = dict(zip(_GREEK_WORDS, "αβγδεζηθικλμνξπρστυφχψωΓΔΘΛΞΠΣΦΨΩ", strict=True))
GREEK_NAMES = {letter: name for name, letter in GREEK.items()}
GREEK |= {"lamda": "λ", "varepsilon": "ε", "varphi": "φ", "vartheta": "θ"}
NICKNAMES = {"λ": ("lam", "lmbda", "lambd"), "ε": ("eps",)}

_CIRCULAR = ("sin", "cos", "tan", "sec", "csc", "cot")
INVERSES = {name + h: f"a{name}{h}" for name in _CIRCULAR for h in ("", "h")} | {"sigmoid": "logit"}

ARITY = dict.fromkeys([*INVERSES, *INVERSES.values()], (1, 1)) | by_spelling(
    {
        (1, 1): "exp expm1 log2 log10 log1p cbrt abs sign floor ceiling factorial gamma erf erfc "
        "relu softplus square reciprocal negative norm transpose array eye",
        (1, 2): "log heaviside",
        (2, 2): "pow root binomial atan2 hypot logaddexp divide multiply add subtract Eq outer dot",
        (3, 3): "clip where",
        (1, 64): "max min diag Piecewise FiniteSet",
    }
)
"""Each function's least and greatest number of arguments."""

_OTHER_NAMES = {
    "log": "ln",
    "csc": "cosec",
    "csch": "cosech",
    "abs": "fabs absolute",
    "sign": "sgn signum",
    "ceiling": "ceil",
    "sigmoid": "σ sigma expit logistic sig sigm",
    "heaviside": "step",
    "max": "maximum fmax",
    "min": "minimum fmin",
    "pow": "power",
    "binomial": "comb binom choose ncr",
    "atan2": "arctan2",
    "divide": "fraction rational",
    "dot": "matmul",
    "eye": "identity",
    "array": "asarray matrix tensor float float32 float64 int32 int64",
}
FUNCTIONS = {name.lower(): name for name in ARITY}
FUNCTIONS |= {prefix + name: f"a{name}" for name in INVERSES for prefix in ("arc", "ar")}
FUNCTIONS |= by_spelling(_OTHER_NAMES)
del FUNCTIONS["arcsigmoid"], FUNCTIONS["arsigmoid"]

WORDS = {
    **{word: (T.FUNCTION, name) for word, name in FUNCTIONS.items()},
    "Γ": (T.FUNCTION, "gamma"),
    "sqrt": (T.ROOT, "2"),
    "e": (T.CONSTANT, "e"),
    "pi": (T.CONSTANT, "π"),
    "π": (T.CONSTANT, "π"),
}
"""What may stand in a run of letters beside the variables, as a token's kind and text."""

KEYWORDS = {
    "or": (T.BREAK, "or"),
    "and": (T.COMMA, "and"),
    **dict.fromkeys(["if", "for", "when"], (T.IF, "if")),
    **dict.fromkeys(["else", "otherwise"], (T.ELSE, "else")),
    "true": (T.CONSTANT, "true"),
    "none": (T.CONSTANT, "∅"),
    "percent": (T.POSTFIX, "%"),
    **dict.fromkeys(words("about approx approximately roughly"), (T.RELATION, "≈")),
    **dict.fromkeys(["inf", "infinity", "oo"], (T.INFINITY, "∞")),
}

UNITS = frozenset(
    noun + plural
    for noun in words(
        "bit nat parameter param weight pixel px step epoch iteration update mistake pattern "
        "point neuron unit sample rad radian pass corner output input layer round "
        "sweep class bias error row feature dimension toss vote neighbour neighbor"
    )
    for plural in ("", "es" if noun.endswith("s") else "s")
)
"""What a number may be said to count, at the end of an answer."""

UNEVALUATED = word_set(
    "diff derivative grad gradient jacobian hessian partial nabla sum summation prod "
    "product int integrate integral lim limit solve simplify expand det inv inverse eig "
    "eigvals eigenvals argmax argmin softmax ∂ ∇ ∑ ∏ ∫ ' Σ dots ldots cdots ⋯ ..."
)

_SIGNS = {
    (T.SIGN, "+"): "+",
    (T.SIGN, "-"): "-",
    (T.SIGN, "±"): r"± +/- \pm",
    (T.SIGN, "∓"): r"∓ -/+ \mp",
    (T.TIMES, "*"): r"* .* × · ⋅ ∙ • ∗ ✕ \cdot \times \ast",
    (T.TIMES, "@"): "@",
    (T.DIVIDE, "/"): r"/ ÷ ∕ ⁄ \div",
    (T.DIVIDE, "//"): "//",
    (T.OVER, "/"): r"\over",
    (T.OVER, "binomial"): r"\choose",
    (T.POWER, "^"): "^ ** .^",
    (T.POSTFIX, "!"): "!",
    (T.POSTFIX, "%"): r"% \%",
    (T.POSTFIX, "°"): "°",
    (T.POSTFIX, "T"): "⊤",
    (T.RELATION, "="): r"= == := ← <-- ≡ \leftarrow \gets \equiv",
    (T.RELATION, "≈"): r"≈ ≃ ~ ~= \approx \simeq",
    (T.RELATION, "∈"): r"∈ \in",
    (T.RELATION, "<"): r"< \lt",
    (T.RELATION, ">"): r"> \gt",
    (T.RELATION, "≤"): r"≤ ⩽ ≦ <= =< \le \leq \leqslant",
    (T.RELATION, "≥"): r"≥ ⩾ ≧ >= \ge \geq \geqslant",
    (T.RELATION, "≠"): r"≠ != \ne \neq",
    (T.COLON, ":"): ":",
    (T.COMMA, ","): ",",
    (T.COMMA, "&"): r"& \&",
    (T.COMMA, "and"): r"∧ \land \wedge",
    (T.BREAK, ";"): r"; \\ \cr",
    (T.BREAK, "or"): r"∨ ∪ \lor \vee \cup",
    (T.OPEN, "("): "(",
    (T.OPEN, "["): r"[ \lbrack",
    (T.OPEN, "{"): "{",
    (T.OPEN, "set"): r"\{ \lbrace",
    (T.OPEN, "⟨"): r"⟨ 〈 \langle",
    (T.OPEN, "⌊"): r"⌊ \lfloor",
    (T.OPEN, "⌈"): r"⌈ \lceil",
    (T.OPEN, "|"): r"\lvert \lVert \left|",
    (T.CLOSE, "("): ")",
    (T.CLOSE, "["): r"] \rbrack",
    (T.CLOSE, "{"): "}",
    (T.CLOSE, "set"): r"\} \rbrace",
    (T.CLOSE, "⟨"): r"⟩ 〉 \rangle",
    (T.CLOSE, "⌊"): r"⌋ \rfloor",
    (T.CLOSE, "⌈"): r"⌉ \rceil",
    (T.CLOSE, "|"): r"\rvert \rVert \right|",
    (T.BAR, "|"): r"| ∣ ‖ \| \vert \Vert \mid",
    (T.ROOT, "2"): r"√ \sqrt",
    (T.ROOT, "3"): "∛",
    (T.ROOT, "4"): "∜",
    (T.FUNCTION, "array"): r"\boxed \fbox",
    (T.FRACTION, "frac"): r"\frac \dfrac \tfrac \cfrac \nicefrac",
    (T.FRACTION, "vulgar"): r"\vulgar",  # as `spelling` writes ½
    (T.FRACTION, "binomial"): r"\binom \dbinom \tbinom",
    (T.CONSTANT, "∅"): r"∅ \emptyset \varnothing",
    (T.INFINITY, "∞"): r"∞ \infty",
    (T.SUBSCRIPT, "_"): "_",
}
SIGNS: dict[str, tuple[T, str]] = by_spelling(_SIGNS) | {"\n": (T.BREAK, "\n")}
"""Signs and LaTeX commands, as a token's kind and text. A closing bracket's text is its opener."""

ENVIRONMENTS = by_spelling(
    {
        "matrix": "matrix pmatrix bmatrix Bmatrix smallmatrix psmallmatrix bsmallmatrix array",
        "cases": "cases dcases",
        "lines": "aligned align gather gathered equation split eqnarray",
    }
)
