from pathlib import Path

import pytest

from shimux.cli.completions import script
from support.installed import installed

COMPLETIONS = Path(__file__).parents[3] / "completions"
FILES = {"bash": "shimux.bash", "zsh": "_shimux", "fish": "shimux.fish"}
SETUP = {
    "bash": (".bashrc", "source <(shimux completions bash)"),
    "zsh": (".zshrc", "autoload -U compinit; compinit -u -D; source <(shimux completions zsh)"),
    "fish": (".config/fish/config.fish", "shimux completions fish | source; set fish_autosuggestion_enabled 0"),
}


@pytest.mark.parametrize("shell", FILES)
def test_the_shipped_script_is_current(shell):
    shipped = (COMPLETIONS / FILES[shell]).read_text()
    assert shipped == script(shell), f"run: shimux completions {shell} > completions/{FILES[shell]}"


@pytest.mark.parametrize("shell", FILES)
def test_tab_completes_verbs_options_and_live_sessions(box, shell):
    name, setup = SETUP[shell]
    (box.home / name).parent.mkdir(parents=True, exist_ok=True)
    (box.home / name).write_text(setup + "\n")
    (box.home / ".local/share/fish/generated_completions").mkdir(parents=True)
    box.shimux("run", "-n", "my server", "--", "cat")
    box.shimux("run", "-n", "sh", "--", installed(shell))
    for typed, completed in [
        ("shimux captu", "shimux capture"),
        ("shimux server rest", "shimux server restart"),
        ("shimux wait x --ignore-c", "shimux wait x --ignore-case"),
        ("shimux capture my", "shimux capture my\\ server"),
    ]:
        box.shimux("send", "sh", "C-u", typed, "Tab", "--screen", "--wait-for", completed)
