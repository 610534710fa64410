"""What a client's terminal can do.

Every terminal is taken to understand ANSI cursor movement and to pass over modes that it does not know. Its terminfo
entry, its environment, its own word and tmux's options say the rest.
"""

import asyncio
import re
from collections.abc import Iterable, Mapping
from contextlib import suppress
from fnmatch import fnmatchcase

from shimux_core.base.error_codes import ErrorCode
from shimux_core.base.errors import ShimuxError
from shimux_core.model.options import Options
from shimux_core.screen.protocol import Attr
from shimux_core.screen.sgr import ANY_UNDERLINE

ORDER = (
    "256 appesc bpaste ccolour clipboard hyperlinks cstyle extkeys focus ignorefkeys margins mouse osc7 overline "
    "progressbar rectfill RGB sixel strikethrough sync title usstyle utf8"
)
"""Every feature, as `#{client_termfeatures}` lists them."""

_BY_CAPABILITY = {
    "RGB": "RGB 256",
    "Tc": "RGB 256",
    "setrgbf": "RGB 256",
    "XT": "bpaste focus title",
    "Ms": "clipboard",
    "Cs": "ccolour",
    "Ss": "cstyle",
    "Hls": "hyperlinks",
    "Eneks": "extkeys",
    "Smol": "overline",
    "Smulx": "usstyle",
    "smxx": "strikethrough",
    "Sync": "sync",
    "Swd": "osc7",
    "tsl": "title",
    "smcup": "alternate",
    "Enbp": "bpaste",
    "Enfcs": "focus",
    "Enesc": "appesc",
    "Spb": "progressbar",
}
_MODERN = "256 RGB bpaste clipboard mouse strikethrough title cstyle focus"
_BY_MAKE = {
    "tmux": "ccolour hyperlinks overline progressbar usstyle",
    "XTerm": "ccolour extkeys",
    "iTerm2": "extkeys hyperlinks osc7 progressbar sync usstyle",
    "mintty": "appesc ccolour extkeys overline usstyle",
    "foot": "ccolour extkeys hyperlinks sync usstyle",
    "kitty": "ccolour hyperlinks sync usstyle",
    "ghostty": "ccolour extkeys hyperlinks overline progressbar sync usstyle",
    "WezTerm": "ccolour extkeys hyperlinks overline sync usstyle",
}
_ATTRIBUTES = {
    "bold": Attr.BOLD,
    "dim": Attr.DIM,
    "sitm": Attr.ITALIC,
    "smul": ANY_UNDERLINE,
    "blink": Attr.BLINK,
    "rev": Attr.REVERSE,
    "invis": Attr.HIDDEN,
}
_ASSUMED = {"colors": "256", **dict.fromkeys(("clear", "smcup", "XT", "acsc", "smacs", "smxx", *_ATTRIBUTES), "")}
"""For a terminal that this machine has no entry for, as is common over ssh."""
_TRUE_COLOR = {"setrgbf": r"\E[38;2;%p1%d;%p2%d;%p3%dm", "setrgbb": r"\E[48;2;%p1%d;%p2%d;%p3%dm"}
_NUMBER = "[1-9][0-9]{0,9}|0x[0-9a-f]{1,8}"
_LOOKUP_SECONDS = 2.0


_entries: dict[tuple[str | None, ...], dict[str, str]] = {}


async def terminfo_entry(env: Mapping[str, str]) -> Mapping[str, str]:
    """The capabilities of a client's TERM. Only the first time does this have to wait."""
    key = tuple(env.get(name) for name in ("TERM", "TERMINFO", "TERMINFO_DIRS"))
    if key not in _entries:
        _entries[key] = await _read_terminfo(env)
    return _entries[key]


async def _read_terminfo(env: Mapping[str, str]) -> dict[str, str]:
    """Through infocmp, since the curses module can read only one entry in a process's life."""
    listing = b""
    with suppress(OSError, ValueError, TimeoutError):
        process = await asyncio.create_subprocess_exec(
            *("infocmp", "-x", "-1", "--", env.get("TERM", "")),
            env=dict(env),
            stdin=asyncio.subprocess.DEVNULL,
            stdout=asyncio.subprocess.PIPE,
            stderr=asyncio.subprocess.DEVNULL,
        )
        try:
            listing, _ = await asyncio.wait_for(process.communicate(), _LOOKUP_SECONDS)
        finally:
            if process.returncode is None:
                process.kill()
    return dict(re.findall(r"(?m)^\t(\w+)(?:[#=](.*))?,$", listing.decode("latin-1"))) or dict(_ASSUMED)


def speaks_utf8(env: Mapping[str, str]) -> bool:
    """By its locale. A client inside tmux always does."""
    locale = (env.get("LC_ALL") or env.get("LC_CTYPE") or env.get("LANG", "")).upper()
    return "TMUX" in env or "UTF-8" in locale or "UTF8" in locale


class Features:
    """The capabilities of one client's terminal."""

    def __init__(self, terminfo: Mapping[str, str], env: Mapping[str, str], options: Options, extra: str = "") -> None:
        """`extra` names more features, separated by commas."""
        self.term = env.get("TERM", "")
        self.make = ""
        """The name and version that the terminal reported."""
        self.capabilities = dict(terminfo)
        self.utf8 = True
        self.as_tmux = False
        """Text attributes that it is not known to have are left out. Otherwise they go as the program sent them."""
        self.withheld: set[str] = set()
        """The capabilities that `terminal-overrides` removes."""
        self._options = options
        for setting in self._matching(options.array("terminal-overrides")):
            name, equals, value = setting.partition("=")
            if name.endswith("@") or (equals and not value):
                self.capabilities.pop(name := name.removesuffix("@"), None)
                self.withheld.add(name)
            else:
                self.capabilities[name] = value
                self.withheld.discard(name)
        # XT stands for several features, and each of those has a capability of its own.
        self._removed = {_BY_CAPABILITY[name].split()[0] for name in self.withheld - {"XT"} if name in _BY_CAPABILITY}
        asked = [*self._matching(options.array("terminal-features")), *extra.split(",")]
        self._removed |= {name for name in ORDER.split() if name.lower() + "@" in map(str.lower, asked)}
        if "clear" not in self.capabilities:
            raise ShimuxError(ErrorCode.NO_TERMINAL, "open terminal failed: terminal does not support clear")
        self._names: set[str] = set()
        self.add(" ".join(features for name, features in _BY_CAPABILITY.items() if name in self.capabilities))
        self.add(" ".join(asked))
        if env.get("COLORTERM", "").lower() in ("truecolor", "24bit"):
            self.add("RGB 256")

    def __contains__(self, name: str) -> bool:
        return name in self._names

    def add(self, names: str) -> None:
        known = {name.lower(): name for name in [*ORDER.split(), "alternate"]}
        self._names |= {known[name] for name in names.lower().split() if name in known} - self._removed

    def learn_make(self, make: str) -> None:
        self.make = make
        for name, features in _BY_MAKE.items():
            if make.startswith(name):
                self.add(f"{_MODERN} {features}")

    @property
    def colors(self) -> int:
        if self.withheld & {"setaf", "colors"}:
            return 0
        if "RGB" in self:
            return 1 << 24
        if "256" in self:
            return 256
        try:
            return min(256, int(self.capabilities.get("colors", "0"), 0))
        except ValueError:
            return 8

    @property
    def missing_attributes(self) -> Attr:
        missing = Attr.NONE
        for name, attribute in _ATTRIBUTES.items():
            if name in self.withheld or (self.as_tmux and name not in self.capabilities):
                missing |= attribute
        for name, attribute in (("strikethrough", Attr.STRIKE), ("overline", Attr.OVERLINE)):
            if name in self._removed or (self.as_tmux and name not in self):
                missing |= attribute
        # A program that takes its terminal for GNU Screen means standout by this attribute.
        if self.as_tmux and self._options.text("default-terminal").partition("-")[0] == "screen":
            missing |= Attr.ITALIC
        return missing

    @property
    def listed(self) -> str:
        return ",".join(name for name in ORDER.split() if name in self)

    def described(self) -> list[str]:
        """For `show-messages -T`, in which Neovim's health check looks for true colour."""
        lines = []
        for name, value in sorted(((_TRUE_COLOR if "RGB" in self else {}) | self.capabilities).items()):
            kind = "flag" if not value else "number" if re.fullmatch(_NUMBER, value) else "string"
            shown = int(value, 0) if kind == "number" else value.replace(r"\E", r"\033") or "true"
            lines.append(f"{name}: ({kind}) {shown}")
        return lines

    def _matching(self, entries: Iterable[str]) -> list[str]:
        """The settings of the entries whose pattern fits. Two colons stand for one."""
        split = (re.findall(r"(?:[^:]|::)+", entry) for entry in entries)
        return [field for fields in split if fields and fnmatchcase(self.term, fields[0]) for field in fields[1:]]
