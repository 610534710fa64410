"""Asking in the status line."""

from __future__ import annotations

from shimux.tmux_commands.outcome import Outcome
from shimux.tmux_engine.call import CommandCall
from shimux.tmux_engine.queue import Waiting
from shimux.tmux_lang.errors import TmuxError
from shimux.tmux_lang.syntax import Commands, Word
from shimux.ui.modes.prompt.history import PROMPT_TYPES, History
from shimux.ui.modes.prompt.question import Field, Manner, Question
from shimux_core.model import EventName

_MANNERS: dict[str, Manner] = {"1": "character", "N": "number", "i": "incremental", "k": "key"}


def command_prompt(call: CommandCall) -> Waiting | None:
    client, kind = call.target_client, call.get("T") or "command"
    if kind not in PROMPT_TYPES:
        raise TmuxError(f"unknown type: {kind}")
    pane, in_panes = client.active_pane if call.has("P") else None, call.server.clients.pane_prompts
    if in_panes.of(pane) if pane else client.status_prompt:
        return None
    template = call.statement.args[0] if call.args else "%1"
    if call.has("F") and isinstance(template, str):
        template = call.expand(template, call.current)
    manner: Manner = next((manner for flag, manner in _MANNERS.items() if call.has(flag)), "line")
    incremental = manner == "incremental"
    outcome = Outcome(call, client, waits=not (call.has("b") or incremental))

    def announce(name: EventName) -> None:
        if pane and pane.alive:
            call.world.emit(name, None, pane.window, pane, prompt_type=kind)

    def changed(text: str) -> None:
        outcome.client = question.client
        outcome.run(template, [text])

    def done(answers: list[str] | None) -> None:
        announce(EventName.PANE_PROMPT_CLOSED)
        if answers and not incremental:
            outcome.client = question.client
            outcome.run(template, answers)
        outcome.finish()

    question = Question(client, _fields(call, template), done, manner, kind, changed if incremental else None)
    question.pane, question.backspace_cancels = pane, call.has("e")
    question.about, question.never_freezes = call.current or client.target, call.has("C")
    question.freezes_panes &= not (call.has("C") or pane)
    if pane:
        in_panes.open(pane, question, client)
    else:
        client.set_prompt(question)
    announce(EventName.PANE_PROMPT_OPENED)
    if incremental:
        changed("=")
    return outcome.waiting()


def _fields(call: CommandCall, template: Word) -> list[Field]:
    def split(text: str) -> list[str]:
        return [text] if call.has("l") else text.split(",")

    space = "" if call.has("l") else " "
    if (given := call.get("p")) is not None:
        labels = [label + space for label in split(given)]
    else:
        labels = [f"({_first_name(template)}){space}" if call.args else ":"]
    inputs = split(call.get("I") or "") + [""] * len(labels)
    context = call.context(call.current or call.target_client.target, time=True)
    return [Field(label, context.expand(text)) for label, text in zip(labels, inputs, strict=False)]


def _first_name(template: Word) -> str:
    if isinstance(template, Commands):
        return next((statement.command.name for statement in template), "")
    return template.replace(",", " ").partition(" ")[0]


def confirm_before(call: CommandCall) -> Waiting | None:
    client, word, key = call.target_client, call.statement.args[0], call.get("c")
    commands = call.commands(call.expand(word, call.current or client.target) if isinstance(word, str) else word)
    key = "y" if key is None else key
    if not (len(key) == 1 and " " <= key <= "~"):
        raise TmuxError("invalid confirm key")
    label = call.get("p")
    label = f"Confirm '{_first_name(commands)}'? ({key}/n)" if label is None else label
    outcome = Outcome(call, client, waits=not call.has("b"))

    def done(answers: list[str] | None) -> None:
        confirmed = answers == [key] or (answers == ["\r"] and call.has("y"))
        if confirmed:
            outcome.run(commands)
        outcome.finish(0 if confirmed else 1)

    question = Question(client, [Field(label + " ")], done, "character")
    question.about = call.current or client.target
    client.set_prompt(question)
    return outcome.waiting()


def _types(call: CommandCall) -> tuple[str, ...]:
    if (kind := call.get("T")) is None:
        return PROMPT_TYPES
    if kind not in PROMPT_TYPES:
        raise TmuxError(f"invalid type: {kind}")
    return (kind,)


def show_prompt_history(call: CommandCall) -> None:
    history = History(call.server)
    for kind in _types(call):
        numbered = (f"{number}: {line}" for number, line in enumerate(history.of(kind), 1))
        call.print("\n".join([f"History for {kind}:\n", *numbered, ""]))


def clear_prompt_history(call: CommandCall) -> None:
    history = History(call.server)
    for kind in _types(call):
        history.clear(kind)
