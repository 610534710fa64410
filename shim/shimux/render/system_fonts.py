"""The font files of this machine, for characters that the packaged fonts lack."""

import os
from collections.abc import Mapping
from pathlib import Path

_SUFFIXES = (".ttf", ".otf", ".ttc", ".otc")
_DIRECTORIES = ("/usr/local/share/fonts", "/usr/share/fonts", "/Library/Fonts", "/System/Library/Fonts")
_OTHER_STYLES = ("bold", "italic", "oblique", "light", "thin", "black", "medium", "condensed", "serif")
# It has a placeholder for every character, which would hide that a real font is missing.
_PLACEHOLDER_FONT = "lastresort"


def font_files(env: Mapping[str, str]) -> list[Path]:
    """From the usual directories of Linux and macOS; regular sans-serif faces first."""
    data = [env.get("XDG_DATA_HOME", ""), *env.get("XDG_DATA_DIRS", "").split(":")]
    directories = [*(os.path.join(directory, "fonts") for directory in data if directory), *_DIRECTORIES]
    if home := env.get("HOME"):
        directories += [os.path.join(home, name) for name in (".local/share/fonts", ".fonts", "Library/Fonts")]
    files = {
        Path(parent, name)
        for directory in set(directories)
        for parent, _, names in os.walk(directory)
        for name in names
        if name.lower().endswith(_SUFFIXES) and _PLACEHOLDER_FONT not in name.lower()
    }
    return sorted(files, key=lambda path: (sum(style in path.name.lower() for style in _OTHER_STYLES), path.name, path))
