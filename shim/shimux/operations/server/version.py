"""The installed version."""

from dataclasses import dataclass

from shimux.operations.context import LocalContext
from shimux.operations.declare import CliOutput, Effect, Group, Nothing, Scope, local_operation
from shimux_core import __version__


@dataclass
class Version:
    """The result of `version`."""

    version: str


@local_operation(
    "version",
    Group.SETUP,
    Effect.READ,
    show=lambda _, result: CliOutput(f"shimux {result.version}\n"),
    scope=Scope.NONE,
)
def version(context: LocalContext, request: Nothing) -> Version:
    """Print the installed version (also `--version`)."""
    return Version(__version__)
