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


def parse_in_range(text: str, least: int, most: int, complaint: str) -> int:
    """`complaint` has `{}` where "invalid", "too small" or "too large" goes."""
    number = parse_integer(text)
    if number is not None and least <= number <= most:
        return number
    problem = "invalid" if number is None else "too small" if number < least else "too large"
    raise TmuxError(complaint.replace("{}", problem, 1))
