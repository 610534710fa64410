"""Every operation as a typed method. Its keywords are the request's fields, and its result is the operation's.

The list gives type checkers and editors the names; a test holds it to the declarations.
"""

from collections.abc import Callable
from typing import Any, ParamSpec, TypeVar

from shimux.api import verbs as api
from shimux.api.caller import ApiCaller
from shimux.cli import verbs as cli
from shimux.library.sync_or_async import sync_or_async
from shimux.mcp import verbs as mcp
from shimux.operations.agents import background, mail, skill, spawn
from shimux.operations.agents.signals import ExplainRequest, ReportRequest, explain, report
from shimux.operations.board import events
from shimux.operations.declare import Nothing, Operation
from shimux.operations.files import projects, worktrees
from shimux.operations.files.open import DiffRequest, OpenRequest, diff, open_files
from shimux.operations.input import keys, mouse
from shimux.operations.output import capture, cells, exec, export, grep, read, screenshot, wait
from shimux.operations.server import doctor, lifecycle, setup, version
from shimux.operations.sessions import attach, manage, restore, signals, start, workspace
from shimux.remote import verbs as remote

P = ParamSpec("P")
Q = TypeVar("Q")
R = TypeVar("R")


def verb(operation: Operation[Q, R], request: Callable[P, Q]) -> sync_or_async[P, R]:
    async def call(self: Any, /, *args: P.args, **kwargs: P.kwargs) -> R:
        caller: ApiCaller = self.caller
        return await caller.perform(operation, request(*args, **kwargs))

    call.__doc__ = operation.help
    return sync_or_async(call)


class Verbs:
    """The base of both clients. A method that has its module's name comes after the module's other uses."""

    caller: ApiCaller

    new = verb(start.new, start.NewRequest)
    run = verb(start.run, start.RunRequest)
    restart = verb(start.restart, start.RestartRequest)
    split = verb(start.split, start.SplitRequest)
    ls = verb(manage.ls, manage.ListRequest)
    tree = verb(manage.tree, manage.TreeRequest)
    kill = verb(manage.kill, manage.KillRequest)
    signal = verb(signals.send_signal, signals.SignalRequest)
    restore = verb(restore.restore, restore.RestoreRequest)
    rename = verb(manage.rename, manage.RenameRequest)
    label = verb(workspace.label, workspace.LabelRequest)
    focus = verb(workspace.focus, workspace.FocusRequest)
    resize = verb(manage.resize, manage.ResizeRequest)
    pause = verb(manage.pause, manage.TargetRequest)
    resume = verb(manage.resume, manage.TargetRequest)

    send = verb(keys.send, keys.SendRequest)
    type = verb(keys.type_text, keys.TypeRequest)
    press = verb(keys.press, keys.PressRequest)
    is_typing = verb(keys.is_typing, keys.IsTypingRequest)
    click = verb(mouse.click, mouse.ClickRequest)
    hover = verb(mouse.hover, mouse.PointRequest)
    drag = verb(mouse.drag, mouse.DragRequest)
    scroll = verb(mouse.scroll, mouse.ScrollRequest)

    wait = verb(wait.wait, wait.WaitRequest)
    mark = verb(read.mark, read.MarkRequest)
    read = verb(read.read, read.ReadRequest)
    export = verb(export.export, export.ExportRequest)
    grep = verb(grep.grep, grep.GrepRequest)
    screenshot = verb(screenshot.screenshot, screenshot.ScreenshotRequest)
    commands = verb(exec.commands, exec.CommandsRequest)
    exec = verb(exec.execute, exec.ExecRequest)
    cells = verb(cells.cells, cells.CellsRequest)
    capture = verb(capture.capture, capture.CaptureRequest)

    open = verb(open_files, OpenRequest)
    diff = verb(diff, DiffRequest)
    repo_add = verb(projects.add, projects.AddRequest)
    repo_ls = verb(projects.ls, Nothing)
    repo_rm = verb(projects.rm, projects.ForgetRequest)
    repo_worktree_list = verb(worktrees.worktree_list, worktrees.RepositoryRequest)
    repo_worktree_create = verb(worktrees.worktree_create, worktrees.CreateRequest)
    repo_worktree_remove = verb(worktrees.worktree_remove, worktrees.RemoveRequest)
    notify = verb(attach.notify, attach.NotifyRequest)
    attach = verb(attach.attach, attach.AttachRequest)

    agent_spawn = verb(spawn.spawn, spawn.SpawnRequest)
    agent_ls = verb(spawn.ls, Nothing)
    agent_peers = verb(spawn.peers, Nothing)
    agent_stats = verb(spawn.stats, Nothing)
    agent_kinds = verb(spawn.kinds, Nothing)
    agent_type = verb(spawn.type_prompt, spawn.PromptRequest)
    agent_report = verb(report, ReportRequest)
    agent_explain = verb(explain, ExplainRequest)
    agent_send = verb(mail.send, mail.SendRequest)
    agent_inbox = verb(mail.inbox, mail.InboxRequest)
    agent_wait = verb(mail.wait, mail.WaitRequest)
    events = verb(events.events, events.EventsRequest)
    bg = verb(background.bg, background.BgRequest)

    status = verb(lifecycle.status, lifecycle.StatusRequest)
    ping = verb(lifecycle.ping, Nothing)
    server_stop = verb(lifecycle.stop, Nothing)
    server_restart = verb(lifecycle.restart, Nothing)
    server_log = verb(lifecycle.log, Nothing)

    api_list = verb(api.api_list, Nothing)
    api_describe = verb(api.api_describe, api.DescribeRequest)
    api_call = verb(api.api_call, api.CallRequest)
    mcp_serve = verb(mcp.mcp_serve, mcp.ServeRequest)
    mcp_call = verb(mcp.mcp_call, mcp.ToolRequest)
    remote_ls = verb(remote.ls, remote.HostsRequest)
    remote_call = verb(remote.call, remote.RemoteCallRequest)
    skill = verb(skill.skill, Nothing)

    help = verb(cli.help_page, cli.HelpRequest)
    completions = verb(cli.completions, cli.CompletionsRequest)
    version = verb(version.version, Nothing)
    alias = verb(setup.alias, setup.AliasRequest)
    install_cli = verb(setup.install_cli, setup.InstallRequest)
    doctor = verb(doctor.doctor, Nothing)
