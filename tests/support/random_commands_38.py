"""Random commands with what tmux 3.7 and 3.8 added.

They keep off what docs/compatibility.md lists under "Where 3.6a stays".
"""

import re

from shimux_core.model.layout.presets import PRESETS
from support.random_commands import _FIELDS, Commands

_LAYOUT_COLUMNS = [at for at, name in enumerate(_FIELDS.split()) if name.endswith("_layout")]
_ORDERS = ("creation", "index", "name", "size", "order", "title", "nothing")
_POSITIONS = ("top-left", "centre", "bottom-right", "top-right-centre", "front", "back", "forward", "backward-loop")
_TILED = re.compile(r'"i":\d+,"I":"%(\d+)"')
_FILTERS = (
    "1",
    "0",
    "#{pane_active}",
    "#{window_active}",
    "#{m/z:w,#W#S}",
    "#{e|m:#{pane_index},2}",
    "#{window_index}",
)
_FORMATS = (
    "#{W:#{loop_index}#{prev_window_index}-#{next_window_index}#{next_window_active},}",
    "#{P/i:#D#{pane_flags} #{pane_x}.#{pane_y} #{pane_unzoomed_width}x#{pane_unzoomed_height};}",
    "#{O/w:#{option_name}=#{option_value};}#{O/p:#{option_name}=#{option_value};}",
    "#{q/s:session_name} #{q/a:window_name} #{m/p:w,#W} #{pane_start_command_list}",
    "#{window_manual_width}x#{window_manual_height} #{pane_zoomed_flag}",
)
_MARGINS = {"width": 8, "height": 4}


def _floats(row):
    return row["pane_id"][1:] not in _TILED.findall(row["window_layout"])


def _is_zoomed(row):
    return "Z" in row["window_raw_flags"] and row["pane_width"] == row["window_width"]


def _overflows(row):
    """Whether a floating pane is larger than the window less the margins that a split keeps."""
    return any(int(row[f"pane_{size}"]) > int(row[f"window_{size}"]) - margins for size, margins in _MARGINS.items())


class Commands38(Commands):
    templates = """
        3 new-session -d [-s NAME] [-n NAME] [-x WIDTH] [-y HEIGHT] [-P]
        1 new-session -d [-s NAME] -t SESSION
        1 kill-session [-g] -t SESSION
        1 kill-session -a -f FILTER -t SESSION
        1 rename-session -t SESSION NAME
        5 new-window [-d] [-E] [-n NAME] [-t SLOT] [-P]
        2 new-window -S [-d] [-n NAME] -t SLOT
        1 kill-window [-a] [-f FILTER] [-t WINDOW]
        1 kill-window -a -f FILTER -t WINDOW
        1 swap-window [-d] [-s WINDOW] -t WINDOW
        1 rename-window [-t WINDOW] NAME
        2 select-window -t WINDOW
        1 resize-window [-x WIDTH] [-y HEIGHT] -t WINDOW
        6 split-window [-b] [-d] [-E] [-k] [-m NAME] [-T NAME] [-s bg=red] [-l SIZE] [-t PANE] [-P]
        6 split-window -h [-b] [-d] [-E] [-T NAME] [-t PANE] [-P]
        1 kill-pane -f FILTER -t PANE
        3 kill-pane -a -f FILTER RETILED
        2 select-pane [-T NAME] -t PANE
        1 resize-pane -Z -t PANE
        3 resize-pane DIRECTION AMOUNT -t PANE
        3 select-layout -t PANE LAYOUT
        1 respawn-pane KILL -t PANE
        1 respawn-window KILL -t WINDOW
        2 list-sessions [-r] -O ORDER -F #S
        2 list-windows [-r] -O ORDER -t SESSION -F #S:#I
        2 list-panes [-r] -O ORDER -t WINDOW -F #D
        1 set-buffer -b NAME NAME
        1 list-buffers [-r] -O ORDER
        4 display-message -p -t PANE FORMAT
        1 show-options [-p] -t PANE -F #{option_name}=#{option_value}#{option_is_user}
        1 set-hook [-a] [-u] -g MEMBER list-buffers
        1 show-hooks -g window-zoomed
        1 set-hook -t PANE [-T] [-u] -B @watch:%*:#T
        1 show-hooks -B -t PANE
        1 wait-for [-E] -l @event
        9 new-pane [-d] [-b] [-A] [-E] [-B none] [-x WIDE] [-y TALL] [-X WIDE] [-Y TALL] [-T NAME] [-t PANE] [-P]
        1 new-pane -L [-h] [-d] -t PANE
        2 break-pane -W [-d] [-x WIDE] [-Y TALL] -s PANE
        3 move-pane -t FLOAT -P POSITION
        2 move-pane -t FLOAT [-X WIDE] [-Y TALL] DIRECTION AMOUNT
        1 move-pane -t FLOAT -z DEPTH
        2 resize-pane -t FLOAT -x WIDE [-y TALL]
        2 split-window [-h] [-b] BESIDE
        2 join-pane [-d] BACK
        1 swap-pane [-d] [-D] -s PANE -t PANE
        1 rotate-window [-D] -t WINDOW
        1 select-layout -t PANE PRESET
        2 select-pane DIRECTION -t PANE
    """

    @staticmethod
    def compared(listing):
        rows = [line.split("\t") for line in listing.splitlines()]
        return "\n".join("\t".join(cell for at, cell in enumerate(row) if at not in _LAYOUT_COLUMNS) for row in rows)

    def draw(self, listing):
        words = super().draw(listing)
        if "resize-window" in words and (
            ";" in words or not all(_TILED.search(row["window_layout"]) for row in self._rows)
        ):
            # tmux cannot shrink a window whose panes all float.
            return self.draw(listing)
        if "kill-window" in words and "#{window_active}" in words:
            # tmux also kills each window that becomes active meanwhile.
            return self.draw(listing)
        if "split-window" in words and any(_floats(row) and _is_zoomed(row) for row in self._rows):
            # tmux can crash when it splits a floating pane that is zoomed.
            return self.draw(listing)
        if "split-window" in words and any(_floats(row) and _overflows(row) for row in self._rows):
            # tmux puts the halves of such a pane at odd places.
            return self.draw(listing)
        if "new-pane" in words and "-L" in words and any("Z" in row["window_raw_flags"] for row in self._rows):
            # It can also crash when this form is aimed at a floating pane of a zoomed window.
            return self.draw(listing)
        zoomed = "-Z" in words or any("Z" in row["window_raw_flags"] for row in self._rows)
        return [re.sub(r"^(\d+)%$", r"\1", word) for word in words] if zoomed else words

    def _name(self):
        return self._pick(("main", "ma", "work", "w2", "log", "7", "x y"))

    def _kill(self):
        """With both flags, tmux closes the pane once the old program has gone."""
        return self._pick(("-k", "-E"))

    def _retiled(self):
        pane = self._fill("{pane_id}")
        return ["-t", pane, ";", "select-layout", "-t", pane, "tiled"]

    def _layout(self):
        """If the active pane's cell is a spare one, tmux can make one pane both the active and the last."""
        return re.sub(r'"l":\d+,', "", super()._layout())

    def _float(self):
        floating = [row["pane_id"] for row in self._rows if _floats(row)]
        return self._pick(floating) if floating else self._pane()

    def _beside(self):
        """tmux counts floating panes against the room for a tiled pane's `-f`."""
        floating = [row["pane_id"] for row in self._rows if _floats(row)]
        return [*self._pick(((), ("-f",))), "-t", self._pick(floating)] if floating else []

    def _back(self):
        pane = self._float()
        return ["-s", pane, "-t", pane]

    def _preset(self):
        return self._pick(PRESETS)

    def _wide(self):
        return self._pick((str(self._random.randint(3, 18)), "30%", "50%"))

    def _tall(self):
        return self._pick((str(self._random.randint(3, 9)), "30%", "50%"))

    def _position(self):
        return self._pick(_POSITIONS)

    def _depth(self):
        return str(self._random.randint(0, 3))

    def _amount(self):
        return self._step()

    def _order(self):
        return self._pick(_ORDERS)

    def _filter(self):
        return self._pick(_FILTERS)

    def _format(self):
        return self._pick(_FORMATS)

    def _member(self):
        return "window-zoomed" + self._pick(("", "[3]", "[a]", "[b c]"))
