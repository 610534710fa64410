"""From a whole native command line to an operation and its request, and from its outcome to text."""

import os
import re
from dataclasses import dataclass
from typing import Any

from shimux.cli.arguments import parser_for
from shimux.cli.resuming import error_after
from shimux.operations import registry
from shimux.operations.declare import CliOutput
from shimux.operations.registry import AnyOperation
from shimux_core.base import codec
from shimux_core.base.error_codes import ErrorCode
from shimux_core.base.errors import ShimuxError

GLOBAL_OPTIONS = {
    "--instance": ("NAME", "use the server of that name (also SHIMUX_INSTANCE)"),
    "--socket": ("PATH", "use the server at that socket (also SHIMUX_SOCKET)"),
    "--host": ("SSH_DEST", "run the verb on another machine, through ssh; ls and attach take several"),
}
_VERB_FOR = {
    other: verb
    for verb, others in {
        "ls": "list sessions ps list-sessions",
        "capture": "snapshot screen show view peek capture-pane",
        "kill": "close stop end rm remove delete destroy terminate quit kill-session",
        "read": "log logs tail output cat",
        "run": "start spawn launch",
        "new": "create shell new-session",
        "type": "write input paste",
        "press": "key keys",
        "send": "send-keys",
        "wait": "expect",
    }.items()
    for other in others.split()
}
"""What other tools call our verbs."""
_STATUS_OF_ERROR: dict[str, int] = {ErrorCode.USAGE: 2, ErrorCode.TIMEOUT: 124}


@dataclass
class CommandLine:
    """The words after the program's name, split at the verb."""

    options: list[tuple[str, str]]
    words: list[str]
    as_json: bool

    @classmethod
    def split(cls, argv: list[str]) -> "CommandLine":
        options, words = [], list(argv)
        while words and words[0].partition("=")[0] in (*GLOBAL_OPTIONS, "--json"):
            options += _take_option(words, 0)
        # After any other verb the word may be meant for a program, as in `shimux run vite --host 0.0.0.0`.
        while words[:1] in (["ls"], ["attach"]) and "--host" in (names := [word.partition("=")[0] for word in words]):
            options += _take_option(words, names.index("--host"))
        return cls(options, words, "--json" in (argv[: argv.index("--")] if "--" in argv else argv))

    def values(self, option: str) -> list[str]:
        return [value for name, value in self.options if name == option]


def _take_option(words: list[str], index: int) -> list[tuple[str, str]]:
    name, equals, value = words.pop(index).partition("=")
    if name == "--json":
        return []
    return [(name, value if equals or index == len(words) else words.pop(index))]


@dataclass
class Invocation:
    """A parsed command line: the operation and its request."""

    operation: AnyOperation
    request: Any
    as_json: bool

    def cli_output(self, result: Any) -> CliOutput:
        output = self.operation.cli_output(self.request, result)
        return CliOutput(json_line(result), "", output.status) if self.as_json else output


def parse(line: CommandLine, cwd: str | None) -> Invocation:
    """Without `cwd` the line is for another machine, and no word is looked up as a file."""
    for name, value in line.options:
        if not value:
            raise ShimuxError(ErrorCode.USAGE, f"{name} needs a {GLOBAL_OPTIONS[name][0]}")
    operation, words = _verb(line.words, cwd)
    verb = " ".join(operation.words)
    try:
        request, _ = parser_for(operation).parse(words)
    except ShimuxError as error:
        raise ShimuxError.relayed(error.code, f"{verb}: {error.message} (see `shimux help {verb}`)") from None
    if request is None:
        return parse(CommandLine([], ["help", *operation.words], line.as_json), cwd)
    if operation.name == "open" and len(request.files) == 1 and _is_directory(request.files[0], cwd):
        from shimux.operations.files import projects

        return Invocation(
            projects.add, projects.AddRequest(directory=request.files[0], name=request.name), line.as_json
        )
    return Invocation(operation, request, line.as_json)


def _is_directory(word: str, cwd: str | None) -> bool:
    return bool(word) and cwd is not None and os.path.isdir(os.path.join(cwd, word))


def _verb(words: list[str], cwd: str | None) -> tuple[AnyOperation, list[str]]:
    first = words[0] if words else "--help"
    if short_for := {"--help": "help", "-h": "help", "--version": "version", "-V": "version"}.get(first):
        return _verb([short_for, *words[1:]], cwd)
    if first == "--":
        return _verb(["run", *words], cwd)
    if "." not in first:
        if operation := registry.find(first):
            return operation, words[1:]
        if len(words) > 1 and (operation := registry.find(f"{first}.{words[1]}")):
            return operation, words[2:]
        if family := [known.words[1] for known in registry.public() if known.name.startswith(first + ".")]:
            return _family_member(words, family, cwd)
    # `$EDITOR +3 FILE` and `$EDITOR --wait FILE` are how other programs call an editor.
    named = next((word for word in words if not re.fullmatch(r"\+\d+|--wait|--goto", word)), first)
    paths = (named, re.sub(r"(:\d+){1,2}:?$", "", named))
    if cwd is not None and any(os.path.lexists(os.path.join(cwd, path)) for path in paths if path):
        return _verb(["open", *words], cwd)
    if first.startswith("-"):
        raise ShimuxError(
            ErrorCode.USAGE, f"unknown option {first}; a verb's options come after the verb (see `shimux help`)"
        )
    raise unknown_verb(first)


def _family_member(words: list[str], family: list[str], cwd: str | None) -> tuple[AnyOperation, list[str]]:
    if words[1:] in (["-h"], ["--help"]):
        return _verb(["help", words[0]], cwd)
    # A family may take any other word itself, as `mcp TOOL` does.
    if len(words) > 1 and (operation := registry.find(f"{words[0]}.call")) and words[0] == "mcp":
        return operation, words[1:]
    raise ShimuxError(ErrorCode.USAGE, f"{words[0]} takes one of: {', '.join(family)}")


def unknown_verb(word: str) -> ShimuxError:
    import difflib

    if "." in word or "/" in word:
        return ShimuxError(
            ErrorCode.USAGE, f"no verb or file is named {word!r}; for a new file, use `shimux open {word}`"
        )
    verbs = {operation.words[0] for operation in registry.public()}
    if close := [_VERB_FOR[word]] if word in _VERB_FOR else difflib.get_close_matches(word, sorted(verbs), 1, 0.7):
        return ShimuxError(ErrorCode.USAGE, f"unknown verb {word!r}; did you mean `shimux {close[0]}`?")
    return ShimuxError(ErrorCode.USAGE, f"unknown verb {word!r}, and no file has that name; see `shimux help`")


def json_line(value: Any) -> str:
    return codec.dumps(value) + "\n"


def failure(error: ShimuxError, as_json: bool, resumed: list[str] | None = None) -> CliOutput:
    """`resumed` is what the caller would send to the next server."""
    status = _STATUS_OF_ERROR.get(error.code, 1)
    if as_json:
        text = json_line({"error": {"code": error.code, "message": error.message}})
        return CliOutput(error_after(resumed or [], text), "", status)
    return CliOutput("", f"shimux: {error.message}\n", status)


def encoded(text: str | bytes) -> bytes:
    return text.encode("utf-8", "surrogateescape") if isinstance(text, str) else text
