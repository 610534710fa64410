"""What is known of each agent program. No I/O."""

import os
import re
from collections.abc import Sequence
from dataclasses import dataclass, field

from shimux_core.base.error_codes import ErrorCode
from shimux_core.base.errors import ShimuxError

PROMPT, MODEL, CONVERSATION = "{prompt}", "{model}", "{conversation}"
_INTERPRETER = re.compile(r"node(js)?|bun|[Pp]ython[\d.]*|(ba|da)?sh")


@dataclass(frozen=True, kw_only=True)
class Kind:
    """The patterns are regular expressions in which ^ and $ match at each row."""

    name: str
    command: list[str]
    prompt_args: list[str] = field(default_factory=lambda: [PROMPT])
    model_args: list[str] = field(default_factory=list)
    resume_args: list[str] = field(default_factory=list)
    kept_options: list[str] = field(default_factory=list)
    """The options whose values are never a prompt, and so are kept for `restore`."""
    env: dict[str, str] = field(default_factory=dict)
    ready: str | None = None
    """The empty prompt: the whole of the cursor's row, and perhaps rows below it, without dim text."""
    asking: str | None = r"(?i)[(\[]y(es)?/no?[)\]][^\n]*(\n[^\w\n]*)?\Z"
    """Found on the screen while the agent waits for an answer."""
    working: str | None = None
    """Found on the screen while it is busy, even in silence."""
    footer: str | None = None
    """Found where an answer on the screen ends."""
    title_working: str | None = None
    title_asking: str | None = None
    title_idle: str | None = None
    """Tried after the other two."""
    hooks: bool = True
    """Whether spawning adds the arguments by which Claude Code and Codex report their state."""

    def argv(
        self, prompt: str | None, model: str | None, extra: Sequence[str], conversation: str | None = None
    ) -> list[str]:
        if model is not None and not self.model_args:
            raise ShimuxError(
                ErrorCode.USAGE, f"{self.name} has no model_args in the config file, so it takes no --model"
            )
        if prompt is not None and not self.prompt_args:
            raise ShimuxError(
                ErrorCode.USAGE, f"{self.name} takes no prompt as it starts; leave it out and use `agent type`"
            )
        words = [*self.command]
        if model is not None:
            words += [word.replace(MODEL, model) for word in self.model_args]
        words += extra
        if conversation is not None:
            words += [word.replace(CONVERSATION, conversation) for word in self.resume_args]
        if prompt is not None:
            words += [
                self._as_text(prompt) if word == PROMPT else word.replace(PROMPT, prompt) for word in self.prompt_args
            ]
        return words

    def _as_text(self, prompt: str) -> str:
        """A space keeps it from being read as an option or, as `claude -- update` would be, as a subcommand."""
        if prompt.startswith("-") and "--" not in self.prompt_args[: self.prompt_args.index(PROMPT)]:
            return " " + prompt
        return prompt + " " if re.fullmatch(r"[a-z][a-z-]*", prompt) else prompt

    def runs_as(self, argv: Sequence[str]) -> bool:
        """Whether a process with that command line is this agent, perhaps behind the interpreter of its #! line."""
        starts = [0]
        if argv and _INTERPRETER.fullmatch(os.path.basename(argv[0])):
            starts += [at for at, word in enumerate(argv) if at and not word.startswith("-")][:1]
        program, *arguments = self.command
        return any(
            os.path.basename(argv[at]) == os.path.basename(program)
            and list(argv[at + 1 : at + len(self.command)]) == arguments
            for at in starts
            if at < len(argv)
        )


UNKNOWN = Kind(name="unknown", command=[])
"""Of a program that no kind describes, but which calls `agent report`."""

# A question counts only on the last row or with no prompt below it: the conversation may quote anything.
BUILT_IN = (
    Kind(
        name="claude",
        command=["claude"],
        prompt_args=["--", PROMPT],
        model_args=[f"--model={MODEL}"],
        resume_args=[f"--resume={CONVERSATION}"],
        kept_options=["--model", "--permission-mode", "--agent", "--tools", "--allowedTools", "--disallowedTools"],
        ready=r"[❯>]\n─+.*",
        asking=r"^ +❯ \S(?![\s\S]*^❯)|(?i:esc to cancel|enter to (confirm|select|continue)).*\Z",
        working=r"esc to interrupt.*\Z",
        footer=r"^✻ .* for \d|^ {40,}\S.*\Z",
        title_working=r"^[◐-◓⠀-⣿] ",
        title_idle=r"^✳ ",
    ),
    Kind(
        name="codex",
        command=["codex"],
        prompt_args=["--", PROMPT],
        model_args=[f"--model={MODEL}"],
        resume_args=["resume", CONVERSATION],
        kept_options=["--model", "-m", "--sandbox", "-s", "--ask-for-approval", "-a", "--profile", "-p"],
        ready=r"›\n",
        asking=r"(?i:\benter (to )?(confirm|continue|submit|select)\b).*\Z",
        working=r"^\S .*\(\d.*esc to interrupt\)",
        footer=r"^ +Worked for \d.*\Z",
        title_working=r"^[⠀-⣿] ",
        title_asking=r"^(\[ . \] )?Action Required\b",
        title_idle=r"\S",
    ),
    Kind(
        name="gemini",
        command=["gemini"],
        prompt_args=[f"--prompt-interactive={PROMPT}"],
        model_args=[f"--model={MODEL}"],
        resume_args=[f"--resume={CONVERSATION}"],
        kept_options=["--model", "-m", "--approval-mode"],
        ready=r"[│ ]*[>*] +Type your message.*",
        asking=r"^ *│ +● +\d+\. (?![\s\S]*Type your message)",
        working=r"^ *[⠀-⣿] .*\(esc to cancel",
        footer=r"^ +\? for shortcuts$|^─{20,}\n.*Shift\+Tab",
        title_working=r"^[✦⏲] ",
        title_asking=r"^✋ ",
        title_idle=r"^◇ ",
    ),
    Kind(
        name="opencode",
        command=["opencode"],
        prompt_args=[f"--prompt={PROMPT}"],
        model_args=[f"--model={MODEL}"],
        resume_args=[f"--session={CONVERSATION}"],
        kept_options=["--model", "-m", "--agent"],
        ready=r" *┃( +Ask anything.*)?\n *┃\n *┃ +\S.*\n *╹.*",
        asking=r"^ *┃ .*\benter (confirm|submit)\b(?![\s\S]*╹)",
        working=r"^ *╹.*\n.*\besc (again to )?interrupt",
        footer=r"^ +▣ .*(?![\s\S]*▣)",
    ),
    Kind(
        name="aider",
        command=["aider"],
        prompt_args=[],
        model_args=[f"--model={MODEL}"],
        kept_options=["--model", "--weak-model", "--editor-model", "--edit-format"],
        ready=r"[a-z -]*>",
        asking=r"\(Y\)es/\(N\)o[^:]*:\Z",
        working=r"[█░] +Waiting for .*\Z",
        footer=r"^Tokens: .* sent, .* received",
    ),
)
