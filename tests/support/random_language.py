"""Random formats and random configuration files, from a seed. Nothing in them depends on the time or the machine."""

import random
import re

VALUES = {
    "@empty": "",
    "@zero": "0",
    "@five": "5",
    "@half": "-2.5",
    "@word": "abcabc",
    "@words": "Two words, more: {x}",
    "@path": "/usr/local/bin/",
    "@wide": "日本語ab語",
    "@accents": "e\u0301te\u0301 ñ",
    "@emoji": "a👍🏽b❤\ufe0f👨\u200d👩",
    "@hashes": "a##b###c#",
    "@styled": "#[fg=red]ab#[default]c##[d]###[bold]e",
    "@unclosed": "ab#[fg=red",
    "@format": "#{@word}-#S-##-#{=2:@wide}",
    "@shell": "a b$c'\"\\;*|~",
    "@tab": "a\tb",
    "@time": "1000000000",
    "@layout": "%Y %% #{@five}",
    "@colour": "colour33",
}
_NAMES = [*VALUES, "@unset", "session_name", "window_index", "pane_width", "pane_id", "base-index", "status", "nothing"]
_NAMES += ["window_name", "window_active", "status-left", "command-alias[1]", "SET", "loop_last_flag", "window_flags"]
_TEXT = ["a", "b", "abc", " ", "0", "1", "12", "-3", "1.5", "語", "é", "##", "#,", "#}", "#:", "#S", "#I", "#W", "red"]
_TEXT += ["#[fg=red]", "#[bold #{@word}]", "##[", "###[x]", "####", "%%Y", "*", "?", ".", "/", "]", "(", ")", "65"]
_DAMAGE = [*"#{},:;[]?=/|", "#{", "#[", "#x", "\\"]
_PATTERNS = [
    "a",
    "b*",
    "^a",
    "c$",
    "^",
    "$",
    "(a)(b)",
    "[a-c]+",
    ".",
    "a|b",
    "x*",
    "(",
    "語",
    "^.",
    "\\.",
    "A",
    " ",
    "",
]
_PATTERNS += [
    "^(.*)c",
    "[[:alpha:]]",
    "[^a]",
    "a{2}",
    "(a)|(c)",
    "b?",
    "^a*",
    "\\w",
    "##",
    "(^a)",
    "a)",
    "a**",
    "a{",
    "(^.)",
    "\\<a",
]
_GLOBS = [
    "*",
    "a*",
    "*c",
    "?",
    "[a-c]*",
    "[!a]*",
    "A*",
    "*語*",
    "\\a*",
    "[",
    "",
    "a?*",
    "*[[:digit:]]",
    "[[:alpha:]]*",
]
_OPERATORS = ["+", "-", "*", "/", "m", "%%", "==", "!=", "<", "<=", ">", ">=", "x"]


def _differs_on_purpose(text):
    crashes = re.search("[{;]S.*,", text)
    reorders_outer_loop = re.search("[{;]([SWP]).*[{;]\\1", text)
    matches_nothing = re.search(r"[{;]s([/|])(\^?|[^/|]*[*?][^/|]*)\1", text)
    splits_a_character = matches_nothing and (not text.isascii() or re.search("@(wide|accents|emoji|format)", text))
    may_pass_a_limit = re.search(r"[{;]R.*\{2}", text)
    has_flags_of_38 = re.search("[{;]c[^\\w;:]", text)
    return crashes or has_flags_of_38 or reorders_outer_loop or splits_a_character or may_pass_a_limit


class _Random:
    def __init__(self, seed):
        self._random = random.Random(seed)

    def _pick(self, *choices):
        return self._random.choice(choices)

    def _chance(self, share):
        return self._random.random() < share

    def _several(self, draw, least, most):
        return [draw() for _ in range(self._random.randint(least, most))]

    def _damaged(self, text, pieces):
        at = self._random.randint(0, len(text))
        return text[:at] + self._pick("", *pieces) + text[at + self._pick(0, 1) :]


class Formats(_Random):
    def draw(self):
        text = self._text(3)
        text = self._damaged(text, _DAMAGE) if self._chance(0.15) else text
        return self.draw() if _differs_on_purpose(text) else text

    def _text(self, depth):
        return "".join(self._several(lambda: self._piece(depth), 1, 2))

    def _piece(self, depth):
        return self._braces(depth - 1) if self._chance(depth * 0.3) else self._pick(*_TEXT)

    def _number(self):
        return self._pick(*map(str, range(-7, 9)), "#{@five}", "", "x", "20")

    def _operands(self, depth, least, most):
        return ",".join(self._several(lambda: self._text(depth), least, most))

    def _filter(self):
        mark = self._pick("/", "/", "|")
        return self._pick(
            f"={self._number()}",
            f"={mark}{self._number()}{mark}{self._pick('...', '語', '', '#[dim]>')}",
            f"p{self._number()}",
            mark.join(
                ["s", self._pick(*_PATTERNS), self._pick("x", "", "\\1", "<\\0\\2>", "##", "##S"), self._pick("", "i")]
            ),
            self._pick("b", "d", "n", "w", "q", "q/h", "q/e", "E", "T", "l", "a", "c"),
            self._pick("w", "n", "E", "t", "t/f/%%Y", "t/f/%%Y##%%m", "t/p", "t/f"),
        )

    def _braces(self, depth):
        modifiers = self._several(self._filter, 0, self._pick(1, 1, 3))
        name, body = self._pick(
            *[lambda: ("", self._pick(*_NAMES))] * 8,
            lambda: ("", self._text(depth)),
            lambda: ("", f"?{self._pick(*_NAMES, *[self._text(depth)] * 20)},{self._operands(depth, 1, 4)}"),
            lambda: (self._pick("==", "!=", "<", ">", "<=", ">="), self._operands(depth, self._pick(1, 2, 2), 3)),
            lambda: (self._pick("||", "&&", "!", "!!"), self._operands(depth, 1, 3)),
            lambda: (self._pick("m", "m/i"), f"{self._pick(*_GLOBS)},{self._text(depth)}"),
            lambda: (self._pick("m/r", "m/ri"), f"{self._pick(*_PATTERNS)},{self._text(depth)}"),
            lambda: (self._arithmetic(), f"{self._pick(self._number(), '#{@half}', '1e2', '0x1f')},{self._number()}"),
            lambda: (self._pick("W", "P", "W/r", "W/n", "P/r"), self._operands(depth, 1, 2)),
            lambda: (self._pick("S", "S/nr"), self._text(depth)),
            lambda: (self._pick("N", "N/s", "N/w"), self._pick("one", "main", "x")),
            lambda: ("R", f"{self._text(depth)},{self._number()}"),
        )()
        modifiers += [name] if name else []
        self._random.shuffle(modifiers)
        return "#{" + ";".join(modifiers) + ":" * bool(modifiers) + body + "}"

    def _arithmetic(self):
        return f"e|{self._pick(*_OPERATORS)}" + self._pick("", "|", "|f", "|f|3", "||1", "|f|0")


_WORDS = ["a", "b-c", "'x y'", '"x y"', "''", "$A", "${B}", '"$A-$H"', "'$A'", "\\$A", "~", '"~/x"', "a~", "\\;", "\\n"]
_WORDS += [
    '"\\101\\u00e9\\t"',
    "a#b",
    '"#{@a}"',
    "語",
    "A=1",
    "%1",
    '"a\\\nb"',
    "'a\nb'",
    '"a\n  # b\nc"',
    "$",
    "a\\ b",
]
_CONDITIONS = ["1", "0", "1", "0", '""', "#{A}", '"$B"', "#{==:#{A},1}", '"#{!=:$A,2}"', "#{@a}", "#{H}"]
_CONFIG_DAMAGE = [*"\"'{};\n\\#$% ", " ; ", "\\\n", "%endif\n", "%else\n", "%if 1\n"]


class Configurations(_Random):
    """What a file does shows in the options @a, @b and @log, the variables A, B and H, and the key table `test`."""

    def draw(self):
        text = self._lines(2, 6)
        return self._damaged(text, _CONFIG_DAMAGE) if self._chance(0.25) else text

    def _lines(self, depth, most):
        return "".join(self._several(lambda: self._line(depth) + "\n", 1, most))

    def _line(self, depth):
        if depth and self._chance(0.25):
            return self._conditional(lambda: "\n" + self._lines(depth - 1, 2) * self._chance(0.98))
        if self._chance(0.25):
            return self._pick(self._assignment(), self._assignment(), f"%hidden H={self._word()}", "", "# comment")
        return self._sequence(depth) + self._pick(*[""] * 8, " # comment", " ;", " ")

    def _conditional(self, body):
        branches = [f"%if {self._pick(*_CONDITIONS)}"]
        branches += self._several(lambda: f"%elif {self._pick(*_CONDITIONS)}", 0, 2) + ["%else"] * self._pick(0, 1)
        return "".join(branch + body() for branch in branches) + "%endif"

    def _assignment(self):
        return f"{self._pick('A', 'B')}={self._pick('1', '2', '0', self._word())}"

    def _word(self):
        return "".join(self._several(lambda: self._pick(*_WORDS), 1, self._pick(1, 1, 2)))

    def _sequence(self, depth):
        return self._pick(" ; ", "; ", " ; \\\n").join(self._several(lambda: self._command(depth), 1, 2))

    def _command(self, depth):
        if depth and self._chance(0.3):
            return self._pick(
                f"if -F {self._pick('1', '0')} {self._block(depth)} {self._pick('', self._block(depth))}",
                f"bind {self._pick('', '-r ', '-N it ')}-T test {self._pick('a', 'C-b', 'M-Up')} {self._block(depth)}",
                f"bind -T test x {self._command(0)} \\; {self._command(0)}",
                f"set -g @b {self._block(depth)}",
                self._conditional(lambda: f" {self._command(0)} "),
            )
        if self._chance(0.06):
            return self._pick("set -g status-keys none", "has -t nowhere", "has -t nowhere", "unknown", "set -Z", "set")
        return self._pick(
            f"set -g{self._pick('', 'F', 'oq', 'a')} @{self._pick('a', 'b')} {self._word()}",
            f"set -ga @log {self._word()}",
            f"display -pl {self._word()}",
            f"{self._assignment()} display -p {self._word()}",
            f"setenv -g {self._pick('A', 'B')} {self._word()}",
        )

    def _block(self, depth):
        return self._pick(
            f"{{ {self._sequence(depth - 1)} }}",
            f"{{\n{self._lines(depth - 1, 3)}}}",
            "'set -ga @log $A ; display -p quoted'",
            '"has -t nowhere ; display -p after"',
            self._pick("{}", "'unknown'", "''"),
        )
