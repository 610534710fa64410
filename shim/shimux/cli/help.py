"""Help pages, made from the declarations."""

import itertools
import textwrap

from shimux.cli.arguments import Parameter, parameters
from shimux.cli.invocation import GLOBAL_OPTIONS, unknown_verb
from shimux.operations import registry
from shimux.operations.registry import AnyOperation

_WIDTH = 100
_OPENING = """\
shimux starts a program in a terminal that stays up, types into it, waits for it and reads it.

A first task:
  shimux run -d -n py --wait-for '>>>' -- python3 -q    start Python and wait for its prompt
  shimux type py '6 * 7' --enter --wait-for 42          type a line, wait, see the screen
  shimux attach py                                      take over yourself; Ctrl-b d leaves
  shimux kill py

Usage:
  shimux [OPTION...] VERB ...    `shimux help VERB` explains one
  shimux -- CMD...               short for run
  shimux FILE[:LINE[:COL]]       short for open
  shimux DIR                     short for repo add
"""
_CLOSING = """\
Exit status: 0 done, 1 failed, 2 bad usage, 3 a wait ended because the program exited or needs
input, 124 a wait timed out.
"""
_JSON = ("--json", "print the result, or the error, as one JSON value")


def page(words: list[str]) -> str:
    if not words:
        return _overview()
    name = ".".join(words)
    matching = [operation for operation in registry.public() if (operation.name + ".").startswith(name + ".")]
    if not matching:
        raise unknown_verb(" ".join(words))
    return _verb_page(matching[0]) if len(matching) == 1 else _verb_list(matching)


def usage(operation: AnyOperation) -> str:
    fields = list(parameters(operation))
    words = ["shimux", *operation.words]
    options = [field for field in fields if not field.syntax.positional]
    if any(not field.required for field in options):
        words.append("[OPTION...]")
    words += [f"{field.flags[0]} {field.metavar}" for field in options if field.required]
    for field in fields:
        if field.syntax.positional:
            word = field.metavar + ("..." if field.repeats else "")
            words.append(word if field.required else f"[{word}]")
    return " ".join(words)


def spelling(field: Parameter) -> str:
    if field.syntax.positional:
        return field.metavar
    value = "" if field.is_switch else f" [{field.metavar}]" if field.syntax.const is not None else f" {field.metavar}"
    return ", ".join(field.flags) + value


def explanation(field: Parameter) -> str:
    if field.required or not field.default or "default" in field.help.lower():
        return field.help
    return f"{field.help} (default {f'{field.default:g}s' if field.syntax.duration else field.default})"


def _overview() -> str:
    options = [(f"{name} {value}", text) for name, (value, text) in GLOBAL_OPTIONS.items()]
    groups = itertools.groupby(registry.public(), lambda operation: operation.group)
    sections = [f"{group.value}:\n{_verb_list(list(members))}" for group, members in groups]
    return "\n".join([_OPENING, *sections, "Options:\n" + _columns([*options, _JSON]), _CLOSING])


def _verb_list(operations: list[AnyOperation]) -> str:
    return _columns([(" ".join(operation.words), operation.summary) for operation in operations])


def _verb_page(operation: AnyOperation) -> str:
    paragraphs = [
        paragraph if paragraph.startswith(" ") else textwrap.fill(paragraph, _WIDTH, break_on_hyphens=False)
        for paragraph in operation.help.split("\n\n")
    ]
    # A verb's own options come before those that it shares with others.
    own_first = [name for cls in operation.request_type.__mro__ for name in getattr(cls, "__annotations__", ())]
    fields = sorted(parameters(operation), key=lambda field: (not field.syntax.positional, own_first.index(field.name)))
    rows = [(spelling(field), explanation(field)) for field in fields]
    return "\n\n".join([f"Usage: {usage(operation)}", *paragraphs, _columns([*rows, _JSON])])


def _columns(rows: list[tuple[str, str]]) -> str:
    indent = min(max(len(left) for left, _ in rows), 28) + 4
    lines = []
    for left, right in rows:
        start = f"  {left}  ".ljust(indent)
        if len(start) > indent:
            lines.append(start.rstrip())
            start = " " * indent
        lines.append(
            textwrap.fill(right, _WIDTH, initial_indent=start, subsequent_indent=" " * indent, break_on_hyphens=False)
        )
    return "\n".join(lines) + "\n"
