"""Starting coding agents, listing them, and giving them a prompt."""

from __future__ import annotations

import dataclasses
import re
import shlex
from collections import Counter
from dataclasses import dataclass
from typing import TYPE_CHECKING, Literal, get_args

from shimux.agents.message import OUTSIDE
from shimux.operations.agents.prompting import Prompted, prompt, show_prompted
from shimux.operations.context import LocalContext, OperationContext
from shimux.operations.declare import (
    CliOutput,
    Effect,
    Group,
    Nothing,
    argument,
    documented_field,
    local_operation,
    operation,
    option,
    switch,
    target_argument,
)
from shimux.operations.input.keys import INPUT_ERRORS
from shimux.operations.output.wait import WAIT_ERRORS, WaitOptions, plan_wait
from shimux.operations.server.lifecycle import Doing
from shimux.operations.sessions import launch
from shimux.operations.sessions.start import (
    AGENT_VARIABLES,
    START_ERRORS,
    Started,
    StartOptions,
    report_start,
    resumed_start,
    show_started,
)
from shimux.operations.summaries import SessionInfo, session_info, table
from shimux_core.base.error_codes import ErrorCode
from shimux_core.base.errors import ShimuxError
from shimux_core.base.programs import first_on_path

if TYPE_CHECKING:
    from shimux_core.model import Session

Relation = Literal["parent", "child", "sibling", "other"]


@dataclass(kw_only=True)
class SpawnRequest(StartOptions):
    kind: str = argument("claude, codex, gemini, opencode, aider, or a kind from the config file")
    prompt: str | None = argument("its first task, passed as an argument that no shell reads", default=None)
    argv: list[str] = argument("options for the agent's program, exactly; after --", default=[], metavar="ARG")
    model: str | None = option("the model that it should use")
    cwd: str | None = option("where it works; by default, here", metavar="DIR", complete="directory")
    args: list[str] = option(
        "more arguments for the agent's program, split as a shell would but not expanded", default=[], takes_flags=True
    )


@operation(
    "agent.spawn",
    Group.AGENTS,
    Effect.WRITE,
    errors=(*START_ERRORS, *WAIT_ERRORS, ErrorCode.DUPLICATE, ErrorCode.UNKNOWN_KIND, ErrorCode.CONFIG),
    show=show_started,
    starts_server=True,
)
async def spawn(context: OperationContext, request: SpawnRequest) -> Started:
    """Start a coding agent in a new session, with a first prompt, and print the session's name.

    Your session is recorded as its parent, which it reaches with `shimux agent send parent TEXT`. It knows that only
    if the prompt tells it.
    """
    from shimux.agents.config import config_path, load_kinds
    from shimux.agents.hooks import hook_arguments
    from shimux.agents.tracker import Spawned

    plan = plan_wait(request)
    if resumed := await resumed_start(context, plan):
        return resumed
    known = load_kinds(context.env, context.cwd)
    if (kind := known.get(request.kind)) is None:
        raise ShimuxError(
            ErrorCode.UNKNOWN_KIND,
            f"no kind of agent is named {request.kind!r}; there are: {', '.join(known)}. "
            f"More can be declared in {config_path(context.env, context.cwd)}",
        )
    for name, value in (("prompt", request.prompt), ("model", request.model)):
        if value is not None and not value.strip():
            raise ShimuxError(ErrorCode.USAGE, f"the {name} is empty")
    if request.argv and not request.argv[0].startswith("-"):
        raise ShimuxError(ErrorCode.USAGE, f"unexpected argument {request.argv[0]!r}; quote a prompt that has spaces")
    try:
        extra = [word for text in request.args for word in shlex.split(text)]
    except ValueError as error:
        raise ShimuxError(ErrorCode.USAGE, f"--args: {str(error).lower()}") from None
    extra += request.argv
    hooks = hook_arguments(kind, extra, {**context.env, **kind.env, **request.env})
    argv = kind.argv(request.prompt, request.model, [*hooks, *extra])
    directory = launch.existing_directory(context, request.cwd)
    name = launch.free_name(context.world, launch.kebab(kind.name)) if request.name is None else request.name
    parent = context.session(".") if context.own_pane() else None
    # Drop the parent's agent variables: some agents refuse to start when they seem to run inside another.
    apart = dataclasses.replace(
        context, env={key: value for key, value in context.env.items() if key not in AGENT_VARIABLES}
    )
    session = launch.create_session(apart, name, argv, directory, kind.env | request.env, request.size)
    origin = Spawned(kind, request.model, parent.uid if parent else None, parent.name if parent else None, extra)
    context.agents.tracker.record(session.active_pane, origin)
    if request.prompt is not None:
        context.agents.turns.begin_at_start(session.active_pane, request.prompt)
    return await report_start(context, session, session.active_pane, plan)


@dataclass(kw_only=True)
class AgentInfo(SessionInfo):
    """One row of `agent ls`."""

    kind: str
    activity: Doing
    model: str | None = documented_field("as given to `agent spawn`")
    parent: str | None = documented_field("the name of the session that spawned it, if one did")
    parent_id: str | None
    unread: int = documented_field("how many messages wait in its session's inbox")


def _doing(activity: Doing) -> str:
    return activity.replace("_", " ")


def _show_agents(_: Nothing, agents: list[AgentInfo]) -> CliOutput:
    rows = [
        (
            one.name,
            one.kind,
            f"exited {one.exit_code}" if one.activity == "exited" else _doing(one.activity),
            one.parent or "-",
            str(one.unread),
            one.pane,
            one.cwd,
        )
        for one in agents
    ]
    return CliOutput(table([("NAME", "KIND", "STATE", "PARENT", "UNREAD", "PANE", "DIRECTORY"), *rows]) if rows else "")


@operation("agent.ls", Group.AGENTS, Effect.READ, show=_show_agents, without_server=lambda _: [])
def ls(context: OperationContext, request: Nothing) -> list[AgentInfo]:
    """List the agents, spawned or started by hand, and whether each is working, idle, needs input or has exited."""
    names = {session.uid: session.name for session in context.world.sessions.values()}
    found = []
    for pane in context.world.panes.values():
        if agent := context.agents.tracker.in_pane(pane):
            session, origin = pane.window.sessions[0], agent.spawned
            info = AgentInfo(
                **vars(session_info(session, pane)),
                kind=agent.kind.name,
                activity=agent.state,
                model=origin.model if origin else None,
                parent=names.get(origin.parent, origin.parent_name) if origin and origin.parent else None,
                parent_id=origin.parent if origin else None,
                unread=len(context.agents.mail.unread(session.uid)),
            )
            found.append(info)
    return found


@dataclass(kw_only=True)
class Peer:
    """One row of `agent peers`."""

    id: str
    name: str
    relation: Relation = documented_field("what it is to the caller")
    kind: str | None = documented_field("null if it holds no agent")
    activity: Doing | None = documented_field("null for `outside`, the inbox of callers in no session")


def _show_peers(_: Nothing, found: list[Peer]) -> CliOutput:
    rows = [(one.name, one.relation, one.kind or "-", _doing(one.activity) if one.activity else "-") for one in found]
    return CliOutput(table([("NAME", "RELATION", "KIND", "STATE"), *rows]) if rows else "")


@operation("agent.peers", Group.AGENTS, Effect.READ, show=_show_peers, without_server=lambda _: [])
def peers(context: OperationContext, request: Nothing) -> list[Peer]:
    """List your parent, children and siblings, and the other running agents."""
    tracker = context.agents.tracker

    def parent_of(session: Session | None) -> str | None:
        return (origin.parent or OUTSIDE) if session and (origin := tracker.origin(session)) else None

    own = context.session(".") if context.own_pane() else None
    own_id, own_parent = own.uid if own else OUTSIDE, parent_of(own)
    found = [Peer(id=OUTSIDE, name=OUTSIDE, relation="parent", kind=None, activity=None)] * (own_parent == OUTSIDE)
    for session in context.world.sessions.values():
        agent, parent = tracker.in_session(session), parent_of(session)
        if session is own or session.ended or not (agent or session.uid == own_parent):
            continue
        relation: Relation = "other"
        if session.uid == own_parent:
            relation = "parent"
        elif parent == own_id:
            relation = "child"
        elif parent and parent == own_parent:
            relation = "sibling"
        kind, state = (agent.kind.name, agent.state) if agent else (None, tracker.state(session.active_pane))
        found.append(Peer(id=session.uid, name=session.name, relation=relation, kind=kind, activity=state))
    return sorted(found, key=lambda peer: get_args(Relation).index(peer.relation))


@dataclass(kw_only=True)
class Stats:
    """Counts of agents and of their mail."""

    agents: int = 0
    by_state: dict[str, int] = documented_field("how many are working, idle, needs_input and exited", default={})
    by_kind: dict[str, int] = documented_field("how many there are of each kind", default={})
    sent: int = documented_field("messages sent since the server started", default=0)
    unread: int = documented_field("messages and wake-ups that wait in all inboxes", default=0)


def _show_stats(_: Nothing, found: Stats) -> CliOutput:
    def listed(counts: dict[str, int]) -> str:
        return ", ".join(f"{count} {name.replace('needs_', 'needs ')}" for name, count in counts.items()) or "-"

    rows = [("agents", str(found.agents)), ("states", listed(found.by_state)), ("kinds", listed(found.by_kind))]
    return CliOutput(table([*rows, ("mail", f"{found.sent} sent, {found.unread} unread")]))


@operation("agent.stats", Group.AGENTS, Effect.READ, show=_show_stats, without_server=lambda _: Stats())
def stats(context: OperationContext, request: Nothing) -> Stats:
    """Count the agents by state and by kind, and the mail."""
    agents, mail = ls.handler(context, request), context.agents.mail
    return Stats(
        agents=len(agents),
        by_state=dict(Counter(agent.activity for agent in agents)),
        by_kind=dict(Counter(agent.kind for agent in agents)),
        sent=mail.sent,
        unread=sum(len(mail.unread(inbox)) for inbox in mail.inboxes),
    )


@dataclass(kw_only=True)
class KindInfo:
    """One row of `agent kinds`."""

    name: str
    command: list[str] = documented_field("with {model} and {prompt} where those go")
    installed: bool = documented_field("whether its program is on your PATH")
    typed_to: bool = documented_field("whether it has a `ready` pattern, without which no notice or wake-up is typed")


def _show_kinds(_: Nothing, found: list[KindInfo]) -> CliOutput:
    rows = [
        (one.name, "yes" if one.installed else "no", "typed" if one.typed_to else "inbox only", " ".join(one.command))
        for one in found
    ]
    return CliOutput(table([("KIND", "INSTALLED", "WAKE-UPS", "COMMAND"), *rows]))


@local_operation("agent.kinds", Group.AGENTS, Effect.READ, errors=(ErrorCode.CONFIG,), show=_show_kinds)
def kinds(context: LocalContext, request: Nothing) -> list[KindInfo]:
    """List the kinds of agent, built in and from ~/.config/shimux/config.toml, or say what is wrong with that file."""
    from shimux.agents.config import load_kinds

    return [
        KindInfo(
            name=kind.name,
            command=[*kind.command, *kind.model_args, *kind.prompt_args],
            installed=first_on_path(kind.command[0], {**context.env, **kind.env}, context.cwd or "/") is not None,
            typed_to=kind.ready is not None,
        )
        for kind in load_kinds(context.env, context.cwd).values()
    ]


@dataclass(kw_only=True)
class PromptRequest(WaitOptions):
    target: str = target_argument()
    text: str = argument("the prompt, exactly")
    wait_turn: bool = switch("then wait until the turn that it begins is over, and print the answer")


@operation(
    "agent.type",
    Group.AGENTS,
    Effect.WRITE,
    errors=(*INPUT_ERRORS, ErrorCode.NOT_AN_AGENT),
    show=show_prompted,
    repeatable=True,
)
async def type_prompt(context: OperationContext, request: PromptRequest) -> Prompted:
    """Type a prompt to an agent and submit it, as soon as its empty prompt shows.

    Nothing is typed into a person's draft (status 1) or into a question that the agent is asking (status 3). Answer a
    question with `press`. With --wait-turn, a turn that is going on ends first, and a question gives status 3.
    """
    plan = plan_wait(request)
    if plan and request.wait_turn:
        raise ShimuxError(ErrorCode.USAGE, "--wait-turn goes with no other --wait option, nor with --print new")
    if not request.text.strip():
        raise ShimuxError(ErrorCode.USAGE, "the prompt is empty")
    if re.search(r"[\x00-\x08\x0b\x0c\x0e-\x1f\x7f]", request.text):
        raise ShimuxError(
            ErrorCode.USAGE, "a prompt cannot hold control characters, which would act as keys; use `send`"
        )
    return await prompt(context, request.target, request.text, request.timeout, plan, wait_turn=request.wait_turn)
