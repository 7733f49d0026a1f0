"""Seeded random formulas, as text and as functions of NumPy arrays. They are smooth where they are
evaluated, but for steps that random points do not come near."""

import math

import numpy as np

ERF = np.vectorize(math.erf)


def bounded(a):
    return a / (1 + a * a)


def positive(a):
    return 0.5 + a * a


# Each keeps its operands inside its domain, and its values moderate.
B, P = "({0} / (1 + {0}^2))", "(0.5 + {0}^2)"
OF_ONE = [
    ("(-{0})", np.negative),
    ("abs({0})", np.abs),
    (f"exp({B})", lambda a: np.exp(bounded(a))),
    ("exp(-{0}^2 / 3)", lambda a: np.exp(-a * a / 3)),
    (f"expm1(3 * {B})", lambda a: np.expm1(3 * bounded(a))),
    (f"log({P})", lambda a: np.log(positive(a))),
    (f"log2({P}) + log10({P})", lambda a: np.log2(positive(a)) + np.log10(positive(a))),
    ("log1p({0}^2)", lambda a: np.log1p(a * a)),
    (f"xlogx(1 + {B})", lambda a: (1 + bounded(a)) * np.log(1 + bounded(a))),
    (f"sqrt({P})", lambda a: np.sqrt(positive(a))),
    (f"rsqrt({P})", lambda a: positive(a) ** -0.5),
    (f"{P}^-1.5", lambda a: positive(a) ** -1.5),
    (f"{P}^0.3", lambda a: positive(a) ** 0.3),
    (f"(2 * {B})**3", lambda a: (2 * bounded(a)) ** 3),
    ("sin({0})", np.sin),
    ("cos({0})", np.cos),
    (f"tan({B})", lambda a: np.tan(bounded(a))),
    (f"asin({B})", lambda a: np.arcsin(bounded(a))),
    (f"acos({B})", lambda a: np.arccos(bounded(a))),
    ("atan({0})", np.arctan),
    (f"sinh({B}) * cosh({B})", lambda a: np.sinh(bounded(a)) * np.cosh(bounded(a))),
    ("tanh({0})", np.tanh),
    ("sinc({0})", np.sinc),
    ("erf({0}) - 2 * erfc({0})", lambda a: 3 * ERF(a) - 2),
    ("sum({0})", lambda a: a.sum(-1, keepdims=True)),
    ("norm({0})", lambda a: np.linalg.norm(a, axis=-1, keepdims=True)),
    ("max({0})", lambda a: a.max(-1, keepdims=True)),
    ("{0}[-1]", lambda a: a[..., -1:]),
    ("imag(exp(1i * {0}) / (2 + 1j * {0}))", lambda a: (np.exp(1j * a) / (2 + 1j * a)).imag),
    ("real(sqrt(complex({0}, 1)))", lambda a: np.sqrt(a + 1j).real),
]
OF_TWO = [
    ("{0} + {1}", np.add),
    ("{0} - {1}", np.subtract),
    ("{0} * {1}", np.multiply),
    ("{0} .* {1} + {0}", lambda a, b: a * b + a),
    ("{0} - 0.3 * {1}", lambda a, b: a - 0.3 * b),
    ("{1} / " + P, lambda a, b: b / positive(a)),
    (P + "^sin({1})", lambda a, b: positive(a) ** np.sin(b)),
    ("atan2({1}, " + P + ")", lambda a, b: np.arctan2(b, positive(a))),
    ("min({0}, {1} + 0.01)", lambda a, b: np.minimum(a, b + 0.01)),
    ("where({0} < {1} + 0.01, {0}, 2 * {1})", lambda a, b: np.where(a < b + 0.01, a, 2 * b)),
    ("tanh(sqdist({0}, {1}))", lambda a, b: np.tanh(((a - b) ** 2).sum(-1, keepdims=True))),
    ("sin(sum({0} * {1}))", lambda a, b: np.sin((a * b).sum(-1, keepdims=True))),
    ("abs(complex({0}, 1) * complex(1, {1}))", lambda a, b: np.abs((a + 1j) * (1 + 1j * b))),
]
ROLES = {"targets": "xa", "sources": "yb", "parameters": "ps"}


def random_arrays(generator, targets, sources, width=3):
    shapes = {"x": (targets, width), "a": (targets, 1), "y": (sources, width), "b": (sources, 1)}
    shapes |= {"p": (width,), "s": (1,)}
    return {name: generator.uniform(-1, 1, shape) for name, shape in shapes.items()}


def by_role(arrays):
    return [{name: arrays[name] for name in names} for names in ROLES.values()]


def random_formula(generator, steps):
    """The text, and a function from the arrays to the N x M x C values. Steps share results."""
    names = list("xaybps")
    statements, rules = [], []
    for step in range(steps):
        count = 2 if step < 2 or generator.random() < 0.5 else 1
        choices = OF_TWO if count == 2 else OF_ONE
        template, rule = choices[generator.integers(len(choices))]
        operands = [names[-1], *generator.choice(names, count - 1)] if step else ["x", "y"]
        operands = list(generator.permutation(operands))
        names.append(f"t{step}")
        statements.append(f"{names[-1]} = {template.format(*operands)}; ")
        rules.append((names[-1], rule, operands))

    def dense(arrays):
        known = {name: arrays[name][:, None] for name in ROLES["targets"]}
        known |= {name: arrays[name][None] for name in ROLES["sources"]}
        known |= {name: arrays[name][None, None] for name in ROLES["parameters"]}
        for name, rule, operands in rules:
            known[name] = rule(*(known[operand] for operand in operands))
        return known[names[-1]]

    return "".join(statements) + f"f = {names[-1]}; ", dense
