"""What shimux can say about itself with no server."""

from dataclasses import dataclass
from typing import Literal

from shimux.cli.help import page
from shimux.operations.context import LocalContext
from shimux.operations.declare import Effect, Group, Scope, argument, local_operation
from shimux.operations.summaries import Text, show_text
from shimux_core.base.error_codes import ErrorCode


@dataclass(kw_only=True)
class HelpRequest:
    verb: list[str] = argument("the verb to explain", default=[], complete="verb")


@local_operation("help", Group.SETUP, Effect.READ, errors=(ErrorCode.USAGE,), show=show_text, scope=Scope.NONE)
def help_page(context: LocalContext, request: HelpRequest) -> Text:
    """List the verbs, or explain one."""
    return Text(page(request.verb))


@dataclass(kw_only=True)
class CompletionsRequest:
    shell: Literal["bash", "zsh", "fish"] = argument("the shell")


@local_operation("completions", Group.SETUP, Effect.READ, show=show_text)
def completions(context: LocalContext, request: CompletionsRequest) -> Text:
    """Print a shell's completion script.

    It completes verbs, options and the names of live sessions. Load it from your shell's start-up file:

        bash   source <(shimux completions bash)
        zsh    source <(shimux completions zsh)     after compinit
        fish   shimux completions fish | source
    """
    from shimux.cli.completions import script

    return Text(script(request.shell))
