"""The words and signs of the notation."""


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
    **{word: ("FUNCTION", name) for word, name in FUNCTIONS.items()},
    "Γ": ("FUNCTION", "gamma"),
    "sqrt": ("ROOT", "2"),
    "e": ("CONSTANT", "e"),
    "pi": ("CONSTANT", "π"),
    "π": ("CONSTANT", "π"),
}
"""What may stand in a run of letters beside the variables, as a token's type and text."""

KEYWORDS = {
    "or": ("BREAK", "or"),
    "and": ("COMMA", "and"),
    "if": ("IF", "if"),
    "for": ("IF", "if"),
    "when": ("IF", "if"),
    "else": ("ELSE", "else"),
    "otherwise": ("ELSE", "else"),
    "true": ("CONSTANT", "true"),
    "none": ("CONSTANT", "∅"),
    "percent": ("POSTFIX", "%"),
    **dict.fromkeys(words("about approx approximately roughly"), ("RELATION", "≈")),
    **dict.fromkeys(["inf", "infinity", "oo"], ("INFINITY", "∞")),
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
    ("SIGN", "+"): "+",
    ("SIGN", "-"): "-",
    ("SIGN", "±"): r"± +/- \pm",
    ("SIGN", "∓"): r"∓ -/+ \mp",
    ("TIMES", "*"): r"* .* × · ⋅ ∙ • ∗ ✕ \cdot \times \ast",
    ("TIMES", "@"): "@",
    ("DIVIDE", "/"): r"/ ÷ ∕ ⁄ \div",
    ("DIVIDE", "//"): "//",
    ("OVER", "/"): r"\over",
    ("OVER", "binomial"): r"\choose",
    ("POWER", "^"): "^ ** .^",
    ("POSTFIX", "!"): "!",
    ("POSTFIX", "%"): r"% \%",
    ("POSTFIX", "°"): "°",
    ("POSTFIX", "T"): "⊤",
    ("RELATION", "="): r"= == := ← <-- ≡ \leftarrow \gets \equiv",
    ("RELATION", "≈"): r"≈ ≃ ~ ~= \approx \simeq",
    ("RELATION", "∈"): r"∈ \in",
    ("RELATION", "<"): r"< \lt",
    ("RELATION", ">"): r"> \gt",
    ("RELATION", "≤"): r"≤ ⩽ ≦ <= =< \le \leq \leqslant",
    ("RELATION", "≥"): r"≥ ⩾ ≧ >= \ge \geq \geqslant",
    ("RELATION", "≠"): r"≠ != \ne \neq",
    ("COLON", ":"): ":",
    ("COMMA", ","): ",",
    ("COMMA", "&"): r"& \&",
    ("COMMA", "and"): r"∧ \land \wedge",
    ("BREAK", ";"): r"; \\ \cr",
    ("BREAK", "or"): r"∨ ∪ \lor \vee \cup",
    ("OPEN", "("): "(",
    ("OPEN", "["): r"[ \lbrack",
    ("OPEN", "{"): "{",
    ("OPEN", "set"): r"\{ \lbrace",
    ("OPEN", "⟨"): r"⟨ 〈 \langle",
    ("OPEN", "⌊"): r"⌊ \lfloor",
    ("OPEN", "⌈"): r"⌈ \lceil",
    ("OPEN", "|"): r"\lvert \lVert \left|",
    ("CLOSE", "("): ")",
    ("CLOSE", "["): r"] \rbrack",
    ("CLOSE", "{"): "}",
    ("CLOSE", "set"): r"\} \rbrace",
    ("CLOSE", "⟨"): r"⟩ 〉 \rangle",
    ("CLOSE", "⌊"): r"⌋ \rfloor",
    ("CLOSE", "⌈"): r"⌉ \rceil",
    ("CLOSE", "|"): r"\rvert \rVert \right|",
    ("BAR", "|"): r"| ∣ ‖ \| \vert \Vert \mid",
    ("ROOT", "2"): r"√ \sqrt",
    ("ROOT", "3"): "∛",
    ("ROOT", "4"): "∜",
    ("FUNCTION", "array"): r"\boxed \fbox",
    ("FRACTION", "frac"): r"\frac \dfrac \tfrac \cfrac \nicefrac",
    ("FRACTION", "binomial"): r"\binom \dbinom \tbinom",
    ("CONSTANT", "∅"): r"∅ \emptyset \varnothing",
    ("INFINITY", "∞"): r"∞ \infty",
    ("SUBSCRIPT", "_"): "_",
}
SIGNS = {sign: token for token, signs in _SIGNS.items() for sign in signs.split()}
"""Signs and LaTeX commands, as a token's type and text. A closing bracket's text is its opener."""
SIGNS["\n"] = ("BREAK", "\n")

ENVIRONMENTS = _meanings(
    {
        "matrix": "matrix pmatrix bmatrix Bmatrix smallmatrix psmallmatrix bsmallmatrix array",
        "cases": "cases dcases",
        "lines": "aligned align gather gathered equation split eqnarray",
    }
)
