"""Every operation as a typed method. Its keywords are the request's fields, and its result is the operation's.

The list gives type checkers and editors the names; a test holds it to the declarations.
"""

from collections.abc import Callable
from typing import Any, ParamSpec, TypeVar

from shimux.api.caller import ApiCaller
from shimux.library.either import either
from shimux.operations import (
    about,
    agents,
    attach,
    background,
    capture,
    commands,
    doctor,
    files,
    mail,
    mouse,
    pictures,
    programs,
    projects,
    reading,
    remote,
    server,
    sessions,
    setup,
    starting,
    waiting,
    worktrees,
)
from shimux.operations import input as keyboard
from shimux.operations.declare import Nothing, Operation

P = ParamSpec("P")
Q = TypeVar("Q")
R = TypeVar("R")


def verb(operation: Operation[Q, R], request: Callable[P, Q]) -> either[P, R]:
    async def call(self: Any, /, *args: P.args, **kwargs: P.kwargs) -> R:
        caller: ApiCaller = self.caller
        return await caller.perform(operation, request(*args, **kwargs))

    call.__doc__ = operation.help
    return either(call)


class Verbs:
    caller: ApiCaller

    new = verb(starting.new, starting.NewRequest)
    run = verb(starting.run, starting.RunRequest)
    restart = verb(starting.restart, starting.RestartRequest)
    split = verb(starting.split, starting.SplitRequest)
    ls = verb(sessions.ls, sessions.ListRequest)
    tree = verb(sessions.tree, sessions.TreeRequest)
    kill = verb(sessions.kill, sessions.KillRequest)
    rename = verb(sessions.rename, sessions.RenameRequest)
    resize = verb(sessions.resize, sessions.ResizeRequest)
    pause = verb(sessions.pause, sessions.TargetRequest)
    resume = verb(sessions.resume, sessions.TargetRequest)

    send = verb(keyboard.send, keyboard.SendRequest)
    type = verb(keyboard.type_text, keyboard.TypeRequest)
    press = verb(keyboard.press, keyboard.PressRequest)
    is_typing = verb(keyboard.is_typing, keyboard.IsTypingRequest)
    click = verb(mouse.click, mouse.ClickRequest)
    scroll = verb(mouse.scroll, mouse.ScrollRequest)

    wait = verb(waiting.wait, waiting.WaitRequest)
    exec = verb(commands.execute, commands.ExecRequest)
    read = verb(reading.read, reading.ReadRequest)
    mark = verb(reading.mark, reading.MarkRequest)
    screenshot = verb(pictures.screenshot, pictures.ScreenshotRequest)
    export = verb(pictures.export, pictures.ExportRequest)
    commands = verb(commands.commands, commands.CommandsRequest)
    capture = verb(capture.capture, capture.CaptureRequest)

    open = verb(files.open_files, files.OpenRequest)
    diff = verb(files.diff, files.DiffRequest)
    repo_add = verb(projects.add, projects.AddRequest)
    repo_ls = verb(projects.ls, Nothing)
    repo_rm = verb(projects.rm, projects.ForgetRequest)
    repo_worktree_list = verb(worktrees.worktree_list, worktrees.RepositoryRequest)
    repo_worktree_create = verb(worktrees.worktree_create, worktrees.CreateRequest)
    repo_worktree_remove = verb(worktrees.worktree_remove, worktrees.RemoveRequest)
    notify = verb(attach.notify, attach.NotifyRequest)
    attach = verb(attach.attach, attach.AttachRequest)

    agent_spawn = verb(agents.spawn, agents.SpawnRequest)
    agent_ls = verb(agents.ls, Nothing)
    agent_peers = verb(agents.peers, Nothing)
    agent_stats = verb(agents.stats, Nothing)
    agent_kinds = verb(agents.kinds, Nothing)
    agent_type = verb(agents.type_prompt, agents.PromptRequest)
    agent_send = verb(mail.send, mail.SendRequest)
    agent_inbox = verb(mail.inbox, mail.InboxRequest)
    agent_wait = verb(mail.wait, mail.WaitRequest)
    bg = verb(background.bg, background.BgRequest)

    status = verb(server.status, server.StatusRequest)
    ping = verb(server.ping, Nothing)
    server_stop = verb(server.stop, Nothing)
    server_restart = verb(server.restart, Nothing)
    server_log = verb(server.log, Nothing)

    api_list = verb(programs.api_list, Nothing)
    api_describe = verb(programs.api_describe, programs.DescribeRequest)
    api_call = verb(programs.api_call, programs.CallRequest)
    mcp_serve = verb(programs.mcp_serve, programs.ServeRequest)
    mcp_call = verb(programs.mcp_call, programs.ToolRequest)
    remote_ls = verb(remote.ls, remote.HostsRequest)
    remote_call = verb(remote.call, remote.RemoteCallRequest)
    skill = verb(programs.skill, Nothing)

    help = verb(about.help_page, about.HelpRequest)
    completions = verb(about.completions, about.CompletionsRequest)
    version = verb(about.version, Nothing)
    alias = verb(setup.alias, setup.AliasRequest)
    install_cli = verb(setup.install_cli, setup.InstallRequest)
    doctor = verb(doctor.doctor, Nothing)
