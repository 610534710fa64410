"""Random tmux commands that mostly aim at things which exist, and a listing of all that they can change.

What the comments here steer round are faults of tmux, each listed in docs/compatibility.md.
"""

import random

SETUP = ["set", "-g", "default-command", "cat", ";", "set", "-g", "automatic-rename", "off", ";"]
SETUP += ["set", "-g", "exit-empty", "off", ";", "new", "-d", "-s", "main", ";", "split-window", ";", "new-window"]

_FIELDS = """
    session_name session_id window_index window_id window_name pane_index pane_id window_layout
    session_group session_group_list session_stack session_alerts window_raw_flags window_linked window_visible_layout
    window_width window_height pane_left pane_top pane_width pane_height pane_active pane_last pane_marked
    pane_input_off pane_synchronized pane_title pane_start_command default-size window-size renumber-windows @note
"""
_COLUMNS = [f"#{{{name}}}" for name in _FIELDS.split()]
# In tmux, pane-border-status can leave a pane no row at all; here it keeps one.
_FORMAT = "\t".join(_COLUMNS).replace("#{pane_height}", "#{?pane_height,#{pane_height},1}")
LISTING = ["list-panes", "-a", "-F", _FORMAT]

_NAMES = ("main", "ma", "work", "w2", "log", "7", "a.b", "x y")
_WINDOW_TOKENS = ("^", "$", "!", "+", "-", "+2", "-2", "{last}", "{end}", "", "1", "3", "5", "w", "=work", "*o*")
_PANE_TOKENS = ("!", "+", "-", "+2", "0", "1", "2", "top", "{bottom}", "{left}", "{right}", "{top-right}")
_PANE_TOKENS += ("{bottom-left}", "{up-of}", "{down-of}", "{left-of}", "{right-of}", "{last}")
_PRESETS = ("even-horizontal", "even-vertical", "main-horizontal", "main-vertical", "tiled", "even-h", "main")
_PRESETS += ("main-horizontal-mirrored", "main-vertical-mirrored")
_OPTIONS = {
    "base-index": ("0", "1", "4"),
    "renumber-windows": ("on", "off"),
    "default-size": ("100x40", "60x30"),
    "pane-base-index": ("0", "1"),
    "pane-border-status": ("top", "bottom", "off"),
    "main-pane-width": ("30", "60%", "200"),
    "main-pane-height": ("8", "70%"),
    "other-pane-width": ("10", "25%"),
    "other-pane-height": ("4", "0"),
    "tiled-layout-max-columns": ("0", "1", "2"),
    "synchronize-panes": ("on", "off"),
    "@note": ("one", "two words"),
}

# A word in capitals is drawn by the method of that name. Each part in brackets is there some of the time.
_TEMPLATES = """
    3 new-session -d [-s NAME] [-n NAME] [-x WIDTH] [-y HEIGHT] [-P]
    1 new-session -d [-s NAME] -t SESSION [-P]
    1 kill-session [-C] -t SESSION
    1 rename-session -t SESSION NAME
    1 has-session -t SESSION
    4 new-window [-a] [-b] [-d] [-k] [-n NAME] [-t SLOT] [-P]
    1 new-window -S [-a] [-b] [-d] [-k] [-n NAME] [-P]
    1 kill-window [-a] [-t WINDOW]
    2 link-window [-a] [-b] [-d] [-k] [-s WINDOW] -t SLOT
    3 move-window [-a] [-b] [-d] [-k] [-s WINDOW] -t SLOT
    1 move-window -r -t SESSION
    1 unlink-window [-k] [-t WINDOW]
    2 swap-window [-d] [-s WINDOW] -t WINDOW
    1 rename-window [-t WINDOW] NAME
    2 select-window [-T] [-l] [-n] [-p] -t WINDOW
    1 next-window [-t SESSION]
    1 previous-window [-t SESSION]
    1 last-window [-t SESSION]
    2 resize-window [-x WIDTH] [-y HEIGHT] [DIRECTION STEP] -t WINDOW
    9 split-window [-b] [-d] [-f] [-Z] [-l SIZE] [-t PANE] [-P]
    9 split-window -h [-b] [-d] [-f] [-l SIZE] [-t PANE] [-P]
    2 kill-pane [-a] -t PANE
    4 join-pane [-h] [-b] [-d] [-f] [-l SIZE] [-s PANE] -t PANE
    2 break-pane [-a] [-b] [-d] [-n NAME] -s PANE [-t SLOT] [-P]
    3 swap-pane [-d] [-Z] [-U] [-D] [-s PANE] -t PANE
    2 rotate-window [-D] [-Z] [-t WINDOW]
    4 select-pane [-Z] [DIRECTION] -t PANE
    2 select-pane [-m] [-M] [-d] [-e] [-l] [-T NAME] -t PANE
    1 last-pane [-Z] [-d] [-t WINDOW]
    4 resize-pane -t PANE DIRECTION STEP
    3 resize-pane [-x SIZE] [-y SIZE] -t PANE
    2 resize-pane -Z -t PANE
    4 select-layout -t PANE PRESET
    2 select-layout -t PANE LAYOUT
    3 select-layout [-E] [-E] [-o] [-n] [-p] -t PANE
    1 respawn-pane [-k] -t PANE [tee]
    1 respawn-window [-k] -t WINDOW
    5 set-option [-g] [-g] [-u] [-t PANE] OPTION
    1 show-options [-w] [-t PANE]
    4 display-message -p -t PANE #S:#I.#P
    2 list-panes -t WINDOW -F #S:#I.#D
"""


def _links_current(*commands):
    return any(words[0] == "link-window" and "-s" not in words for words in commands)


class Commands:
    templates = _TEMPLATES

    def __init__(self, seed):
        self._random = random.Random(seed)
        lines = [line.split(maxsplit=1) for line in self.templates.strip().splitlines()]
        self._templates = [template for weight, template in lines for _ in range(int(weight))]
        self._rows = []

    def draw(self, listing):
        """One command, or now and then two, for a server that last printed this listing."""
        self._rows = [dict(zip(_FIELDS.split(), line.split("\t"), strict=True)) for line in listing.splitlines()]
        if not self._rows:
            return ["new-session", "-d"]
        indexes = {}
        for row in self._rows:
            if indexes.setdefault((row["session_id"], row["window_id"]), row["window_index"]) != row["window_index"]:
                # tmux can loop for ever once it has renumbered a session that holds a window twice.
                return ["unlink-window", "-t", "{session_id}:{window_index}".format(**row)]
        first, second = self._one(), self._one()
        if any(row["session_group"] for row in self._rows) and ["kill-window", "-a"] in (first[:2], second[:2]):
            # In a group, tmux can lose track of the window to spare, and kills it too.
            return self.draw(listing)
        if any(row["renumber-windows"] == "1" for row in self._rows) and _links_current(first, second):
            # That too can leave a window twice in a session, and renumbers it at once.
            return self.draw(listing)
        zoomed = any("Z" in row["window_raw_flags"] for row in self._rows) or "-Z" in first
        if zoomed and ["respawn-window", "-k"] in (first[:2], second[:2]):
            # tmux then prints a layout that does not add up.
            return self.draw(listing)
        # Later on a line that changed it, tmux takes a window to have another link, and unlink-window destroys it.
        risky = second[0] == "unlink-window" or (first[0], *second[:2]) == ("link-window", "move-window", "-r")
        return [*first, ";", *second] if self._random.random() < 0.1 and not risky else first

    @staticmethod
    def compared(listing):
        return listing

    def _one(self):
        template = self._pick(self._templates).replace("]", "[").split("[")
        kept = [part for at, part in enumerate(template) if at % 2 == 0 or self._random.random() < 0.3]
        words, operands = [], []
        for word in " ".join(kept).split():
            drawn = getattr(self, f"_{word.lower()}")() if word.isalpha() and word.isupper() else word
            (operands if word == "STEP" else words).extend([drawn] if isinstance(drawn, str) else drawn)
        return words + operands

    def _pick(self, choices):
        return self._random.choice(choices)

    def _fill(self, *forms):
        return self._pick(forms).format(
            **self._pick(self._rows), w=self._pick(_WINDOW_TOKENS), p=self._pick(_PANE_TOKENS), n=self._name()
        )

    def _name(self):
        return self._pick(_NAMES)

    def _session(self):
        return self._fill("{session_name}", "{session_id}", "={session_name}", "{session_name}:", "{pane_id}", "{n}")

    def _window(self):
        exact = ("{window_id}", "{session_name}:{window_index}", "{session_id}:{window_id}")
        return self._fill(*exact, *exact, "{session_name}:{window_name}", "{session_name}:{w}", "{w}", "{n}", "~")

    def _slot(self):
        return self._fill(
            "{session_name}:", "{session_name}:{w}", "{session_name}:{window_index}", "{window_id}", "{w}"
        )

    def _pane(self):
        exact = ("{pane_id}", "{session_name}:{window_index}.{pane_index}")
        loose = ("{window_id}.{p}", "{session_name}:.{p}", "{p}", "{w}.{p}", "{session_name}:.{pane_id}", "{n}")
        return self._fill(*exact * 6, *loose, "{window_id}.{p}")

    def _width(self):
        return str(self._random.randint(20, 200))

    def _height(self):
        return str(self._random.randint(10, 60))

    def _size(self):
        return self._pick((str(self._random.randint(1, 40)), f"{self._random.randint(5, 95)}%"))

    def _step(self):
        return str(self._random.randint(1, 25))

    def _direction(self):
        return self._pick(("-L", "-R", "-U", "-D"))

    def _preset(self):
        return self._pick(_PRESETS)

    def _layout(self):
        return self._fill("{window_layout}")

    def _option(self):
        name = self._pick(list(_OPTIONS))
        return [name, self._pick(_OPTIONS[name])]
