"""`skill`: the guide for coding agents."""

from shimux.operations.context import LocalContext
from shimux.operations.declare import Effect, Group, Nothing, Scope, local_operation
from shimux.operations.summaries import Text, show_text


@local_operation("skill", Group.PROGRAMS, Effect.READ, show=show_text, scope=Scope.NONE)
def skill(context: LocalContext, request: Nothing) -> Text:
    """Print a one-page guide for coding agents, in the form of a SKILL.md."""
    from importlib.resources import files

    return Text(files("shimux.operations.agents").joinpath("skill.md").read_text(encoding="utf-8"))
