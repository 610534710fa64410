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
    """The three patterns are regular expressions in which ^ and $ match at each row."""

    name: str
    command: list[str]
    prompt_args: list[str] = field(default_factory=lambda: [PROMPT])
    model_args: list[str] = field(default_factory=list)
    resume_args: list[str] = field(default_factory=list)
    env: dict[str, str] = field(default_factory=dict)
    ready: str | None = None
    """The empty prompt: the whole of the cursor's row, and perhaps rows below it, without dim text."""
    asking: str | None = r"(?i)[(\[]y(es)?/no?[)\]][^\n]*(\n[^\w\n]*)?\Z"
    """Found on the screen while the agent waits for an answer."""
    working: str | None = None
    """Found on the screen while it is busy, even in silence."""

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


# A question counts only on the last row or with no prompt below it: the conversation may quote anything.
BUILT_IN = (
    Kind(
        name="claude",
        command=["claude"],
        prompt_args=["--", PROMPT],
        model_args=[f"--model={MODEL}"],
        resume_args=[f"--resume={CONVERSATION}"],
        ready=r"[❯>]\n─+.*",
        asking=r"^ +❯ \S(?![\s\S]*^❯)|(?i:esc to cancel|enter to (confirm|select|continue)).*\Z",
        working=r"esc to interrupt.*\Z",
    ),
    Kind(
        name="codex",
        command=["codex"],
        prompt_args=["--", PROMPT],
        model_args=[f"--model={MODEL}"],
        resume_args=["resume", CONVERSATION],
        ready=r"›\n",
        asking=r"(?i:\benter (to )?(confirm|continue|submit|select)\b).*\Z",
        working=r"^\S .*\(\d.*esc to interrupt\)",
    ),
    Kind(
        name="gemini",
        command=["gemini"],
        prompt_args=[f"--prompt-interactive={PROMPT}"],
        model_args=[f"--model={MODEL}"],
        resume_args=[f"--resume={CONVERSATION}"],
        ready=r"[│ ]*[>*] +Type your message.*",
        asking=r"^ *│ +● +\d+\. (?![\s\S]*Type your message)",
        working=r"^ *[⠀-⣿] .*\(esc to cancel",
    ),
)
