"""Keys for scopes of options, under which what belongs to a hook is stored."""

from shimux_core.model import Target, World
from shimux_core.model.options import Options


def key_of_scope(world: World, scope: Options, target: Target | None) -> str:
    """The scope is a global one or one of the target's."""
    if target and scope is target.session.options:
        return f"${target.session.id}"
    if target and scope in (target.window.options, target.pane.options):
        return f"@{target.window.id}" if scope is target.window.options else f"%{target.pane.id}"
    return "window" if scope is world.window_options else "session"


def scope_with_key(world: World, key: str) -> Options | None:
    if key in ("session", "window"):
        return world.session_options if key == "session" else world.window_options
    owners = world.sessions if key[0] == "$" else world.windows if key[0] == "@" else world.panes
    return owner.options if (owner := owners.get(int(key[1:]))) else None
