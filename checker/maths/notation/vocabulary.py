"""The words and signs of the notation."""

from lemmata.checker.maths.core.tree import TokenKind


def words(text: str) -> list[str]:
    return text.split()


def _meanings(table: dict[str, str]) -> dict[str, str]:
    return {word: meaning for meaning, text in table.items() for word in words(text)}


GREEK = dict(
    zip(
        words(
            "alpha beta gamma delta epsilon zeta eta theta iota kappa lambda mu nu xi pi rho "
            "sigma tau upsilon phi chi psi omega Gamma Delta Theta Lambda Xi Pi Sigma Phi Psi Omega"
        ),
        "αβγδεζηθικλμνξπρστυφχψωΓΔΘΛΞΠΣΦΨΩ",
        strict=True,
    )
)
GREEK_NAMES = {letter: name for name, letter in GREEK.items()}
GREEK |= {"lamda": "λ", "varepsilon": "ε", "varphi": "φ", "vartheta": "θ"}
NICKNAMES = {"λ": ("lam", "lmbda", "lambd"), "ε": ("eps",)}

_CIRCULAR = ("sin", "cos", "tan", "sec", "csc", "cot")
INVERSES = {name + h: f"a{name}{h}" for name in _CIRCULAR for h in ("", "h")} | {"sigmoid": "logit"}

ARITY = {
    **dict.fromkeys([*INVERSES, *INVERSES.values()], (1, 1)),
    **dict.fromkeys(
        words(
            "exp expm1 log2 log10 log1p cbrt abs sign floor ceiling factorial gamma erf erfc relu "
            "softplus square reciprocal negative norm transpose array eye"
        ),
        (1, 1),
    ),
    **dict.fromkeys(["log", "heaviside"], (1, 2)),
    **dict.fromkeys(
        words("pow root binomial atan2 hypot logaddexp divide multiply add subtract Eq outer dot"),
        (2, 2),
    ),
    **dict.fromkeys(["clip", "where"], (3, 3)),
    **dict.fromkeys(["max", "min", "diag", "Piecewise", "FiniteSet"], (1, 64)),
}
"""Each function's least and greatest number of arguments."""

FUNCTIONS = (
    {name.lower(): name for name in ARITY}
    | {prefix + name: f"a{name}" for name in INVERSES for prefix in ("arc", "ar")}
    | _meanings(
        {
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
    )
)
del FUNCTIONS["arcsigmoid"], FUNCTIONS["arsigmoid"]

WORDS = {
    **{word: (TokenKind.FUNCTION, name) for word, name in FUNCTIONS.items()},
    "Γ": (TokenKind.FUNCTION, "gamma"),
    "sqrt": (TokenKind.ROOT, "2"),
    "e": (TokenKind.CONSTANT, "e"),
    "pi": (TokenKind.CONSTANT, "π"),
    "π": (TokenKind.CONSTANT, "π"),
}
"""What may stand in a run of letters beside the variables, as a token's type and text."""

KEYWORDS = {
    "or": (TokenKind.BREAK, "or"),
    "and": (TokenKind.COMMA, "and"),
    "if": (TokenKind.IF, "if"),
    "for": (TokenKind.IF, "if"),
    "when": (TokenKind.IF, "if"),
    "else": (TokenKind.ELSE, "else"),
    "otherwise": (TokenKind.ELSE, "else"),
    "true": (TokenKind.CONSTANT, "true"),
    "none": (TokenKind.CONSTANT, "∅"),
    "percent": (TokenKind.POSTFIX, "%"),
    **dict.fromkeys(words("about approx approximately roughly"), (TokenKind.RELATION, "≈")),
    **dict.fromkeys(["inf", "infinity", "oo"], (TokenKind.INFINITY, "∞")),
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

UNEVALUATED = frozenset(
    words(
        "diff derivative grad gradient jacobian hessian partial nabla sum summation prod "
        "product int integrate integral lim limit solve simplify expand det inv inverse eig "
        "eigvals eigenvals argmax argmin softmax ∂ ∇ ∑ ∏ ∫ ' Σ dots ldots cdots ⋯"
    )
)

_SIGNS = {
    (TokenKind.SIGN, "+"): "+",
    (TokenKind.SIGN, "-"): "-",
    (TokenKind.SIGN, "±"): r"± +/- \pm",
    (TokenKind.SIGN, "∓"): r"∓ -/+ \mp",
    (TokenKind.TIMES, "*"): r"* .* × · ⋅ ∙ • ∗ ✕ \cdot \times \ast",
    (TokenKind.TIMES, "@"): "@",
    (TokenKind.DIVIDE, "/"): r"/ ÷ ∕ ⁄ \div",
    (TokenKind.DIVIDE, "//"): "//",
    (TokenKind.OVER, "/"): r"\over",
    (TokenKind.OVER, "binomial"): r"\choose",
    (TokenKind.POWER, "^"): "^ ** .^",
    (TokenKind.POSTFIX, "!"): "!",
    (TokenKind.POSTFIX, "%"): r"% \%",
    (TokenKind.POSTFIX, "°"): "°",
    (TokenKind.POSTFIX, "T"): "⊤",
    (TokenKind.RELATION, "="): r"= == := ← <-- ≡ \leftarrow \gets \equiv",
    (TokenKind.RELATION, "≈"): r"≈ ≃ ~ ~= \approx \simeq",
    (TokenKind.RELATION, "∈"): r"∈ \in",
    (TokenKind.RELATION, "<"): r"< \lt",
    (TokenKind.RELATION, ">"): r"> \gt",
    (TokenKind.RELATION, "≤"): r"≤ ⩽ ≦ <= =< \le \leq \leqslant",
    (TokenKind.RELATION, "≥"): r"≥ ⩾ ≧ >= \ge \geq \geqslant",
    (TokenKind.RELATION, "≠"): r"≠ != \ne \neq",
    (TokenKind.COLON, ":"): ":",
    (TokenKind.COMMA, ","): ",",
    (TokenKind.COMMA, "&"): r"& \&",
    (TokenKind.COMMA, "and"): r"∧ \land \wedge",
    (TokenKind.BREAK, ";"): r"; \\ \cr",
    (TokenKind.BREAK, "or"): r"∨ ∪ \lor \vee \cup",
    (TokenKind.OPEN, "("): "(",
    (TokenKind.OPEN, "["): r"[ \lbrack",
    (TokenKind.OPEN, "{"): "{",
    (TokenKind.OPEN, "set"): r"\{ \lbrace",
    (TokenKind.OPEN, "⟨"): r"⟨ 〈 \langle",
    (TokenKind.OPEN, "⌊"): r"⌊ \lfloor",
    (TokenKind.OPEN, "⌈"): r"⌈ \lceil",
    (TokenKind.OPEN, "|"): r"\lvert \lVert \left|",
    (TokenKind.CLOSE, "("): ")",
    (TokenKind.CLOSE, "["): r"] \rbrack",
    (TokenKind.CLOSE, "{"): "}",
    (TokenKind.CLOSE, "set"): r"\} \rbrace",
    (TokenKind.CLOSE, "⟨"): r"⟩ 〉 \rangle",
    (TokenKind.CLOSE, "⌊"): r"⌋ \rfloor",
    (TokenKind.CLOSE, "⌈"): r"⌉ \rceil",
    (TokenKind.CLOSE, "|"): r"\rvert \rVert \right|",
    (TokenKind.BAR, "|"): r"| ∣ ‖ \| \vert \Vert \mid",
    (TokenKind.ROOT, "2"): r"√ \sqrt",
    (TokenKind.ROOT, "3"): "∛",
    (TokenKind.ROOT, "4"): "∜",
    (TokenKind.FUNCTION, "array"): r"\boxed \fbox",
    (TokenKind.FRACTION, "frac"): r"\frac \dfrac \tfrac \cfrac \nicefrac",
    (TokenKind.FRACTION, "binomial"): r"\binom \dbinom \tbinom",
    (TokenKind.CONSTANT, "∅"): r"∅ \emptyset \varnothing",
    (TokenKind.INFINITY, "∞"): r"∞ \infty",
    (TokenKind.SUBSCRIPT, "_"): "_",
}
SIGNS = {sign: token for token, signs in _SIGNS.items() for sign in signs.split()}
"""Signs and LaTeX commands, as a token's type and text. A closing bracket's text is its opener."""
SIGNS["\n"] = (TokenKind.BREAK, "\n")

ENVIRONMENTS = _meanings(
    {
        "matrix": "matrix pmatrix bmatrix Bmatrix smallmatrix psmallmatrix bsmallmatrix array",
        "cases": "cases dcases",
        "lines": "aligned align gather gathered equation split eqnarray",
    }
)
