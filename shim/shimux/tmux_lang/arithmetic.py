"""`#{e|...}`: C's doubles, cut to 64-bit integers unless the `f` flag is given."""

import math
import operator
import re
from collections.abc import Callable, Sequence

from shimux.tmux_lang.numbers import parse_integer

_OVERFLOW = -(2.0**63)
_EPSILON = 1e-9
_MAX_DECIMALS = 1000


def _divide(left: float, right: float) -> float:
    if right:
        return left / right
    return math.copysign(math.inf, left) * math.copysign(1, right) if left and left == left else -math.nan


def _remainder(left: float, right: float) -> float:
    return math.fmod(left, right) if right and not math.isinf(left) else -math.nan


_OPERATORS: dict[str, Callable[[float, float], float]] = {
    "+": operator.add,
    "-": operator.sub,
    "*": operator.mul,
    "/": _divide,
    "%": _remainder,
    "m": _remainder,
    "==": lambda left, right: abs(left - right) < _EPSILON,
    "!=": lambda left, right: abs(left - right) > _EPSILON,
    "<": operator.lt,
    "<=": operator.le,
    ">": operator.gt,
    ">=": operator.ge,
}


def _read(text: str) -> float:
    """As strtod, which must take all of the text."""
    if not text:
        return 0.0
    if not text.isascii() or "_" in text or text[-1].isspace():
        raise ValueError(text)
    return float.fromhex(text) if re.match(r"\s*[-+]?0[xX]", text) else float(text)


def _whole(number: float) -> float:
    return float(int(number)) if abs(number) < -_OVERFLOW else _OVERFLOW


def calculate(arguments: Sequence[str], left: str, right: str) -> str:
    """`arguments` are the operator, the flags and the number of decimals. Anything invalid gives nothing."""
    name, flags, decimals_text = (*arguments, "", "")[:3]
    fractional = "f" in flags
    decimals = parse_integer(decimals_text) if len(arguments) > 2 else 2 * fractional
    if name not in _OPERATORS or decimals is None or decimals > _MAX_DECIMALS:
        return ""
    fit = float if fractional else _whole
    try:
        result = fit(_OPERATORS[name](fit(_read(left)), fit(_read(right))))
    except (ValueError, OverflowError):
        return ""
    if math.isnan(result):
        return "-nan" if math.copysign(1, result) < 0 else "nan"
    return f"{result:.{6 if decimals < 0 else decimals}f}"
