"""Numbers as tmux reads them."""

from shimux.tmux_lang.errors import TmuxError

_MAX_DIGITS = 30


def parse_integer(text: str) -> int | None:
    """Decimal digits, perhaps after spaces and a sign."""
    signed = text.lstrip(" \t\n")
    digits = signed[1:] if signed.startswith(("+", "-")) else signed
    if not (digits.isascii() and digits.isdigit()):
        return None
    size = int(digits.lstrip("0")[:_MAX_DIGITS] or 0)
    return -size if signed[0] == "-" else size


def parse_in_range(text: str, minimum: int, maximum: int, error_text: str) -> int:
    """`error_text` has `{}` where "invalid", "too small" or "too large" goes."""
    number = parse_integer(text)
    if number is not None and minimum <= number <= maximum:
        return number
    problem = "invalid" if number is None else "too small" if number < minimum else "too large"
    raise TmuxError(error_text.replace("{}", problem, 1))
