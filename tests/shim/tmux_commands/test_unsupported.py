"""What tmux can do and shimux cannot is refused, never passed over."""

import pytest

from shimux_core.screen import is_installed


@pytest.mark.parametrize(
    "setting",
    [["codepoint-widths", "U+41=2"], ["input-buffer-size", "2000000"], ["variation-selector-always-wide", "off"]],
)
def test_an_option_without_effect_keeps_its_default(box, setting):
    box.env["SHIMUX_ENGINE"] = "pyte"
    before = box.tmux("new", "-d", "cat", ";", "show", "-s", setting[0])
    done = box.run("tmux", "set", "-s", *setting)
    assert (done.returncode, done.stderr) == (1, f"changing {setting[0]} needs the compiled engine\n")
    assert box.tmux("show", "-s", setting[0]) == before
    box.tmux("set", "-s", setting[0], box.tmux("show", "-sv", setting[0]).strip())


def clear_with_a_hyperlink_shown(box):
    box.tmux(
        "new", "-d", r"seq 50; printf '\033]8;;file:///a\007a\033]8;;\007'; tmux wait -S up; cat", ";", "wait", "up"
    )
    assert "file:///a" in box.tmux("capture-pane", "-pe")
    done = box.run("tmux", "clear-history", "-H")
    assert box.tmux("display", "-p", "#{history_size}") == "0\n"
    return done


@pytest.mark.parametrize("engine", list(filter(is_installed, ["compiled", "pyte"])))
def test_hyperlinks_on_the_screen_are_removed_or_that_is_refused(box, engine):
    box.env["SHIMUX_ENGINE"] = engine
    done = clear_with_a_hyperlink_shown(box)
    if engine == "compiled":
        assert (done.returncode, done.stderr) == (0, "")
        assert box.tmux("capture-pane", "-pe").endswith("\n50\na\n")
    else:
        assert done.returncode == 1
        assert "needs the compiled engine" in done.stderr
