#!/bin/sh
# Installs shimux from this checkout into a virtual environment of its own. Run it again to upgrade.
set -eu

usage() {
    cat <<'END'
usage: sh install.sh [--prefix DIR] [--tmux-alias] [--uninstall]

  --prefix DIR   put the command in DIR/bin and the rest in DIR/share/shimux (default: ~/.local)
  --tmux-alias   also make DIR/bin/tmux, so that shimux answers to that name
  --uninstall    remove what this script installed in DIR

It needs Python 3.11 or later; set PYTHON to choose one.
END
}

fail() {
    printf 'install.sh: %s\n' "$1" >&2
    exit "${2:-1}"
}

prefix=${HOME:+$HOME/.local}
tmux_alias=false
uninstall=false
while [ $# -gt 0 ]; do
    case $1 in
    --prefix)
        [ $# -gt 1 ] || fail "--prefix needs a directory" 2
        prefix=$2
        shift
        ;;
    --prefix=*) prefix=${1#*=} ;;
    --tmux-alias) tmux_alias=true ;;
    --uninstall) uninstall=true ;;
    -h | --help) usage && exit ;;
    *) usage >&2 && fail "unknown argument: $1" 2 ;;
    esac
    shift
done
case $prefix in
'') fail "--prefix needs a directory" 2 ;;
/*) ;;
[~] | [~]/*) prefix=$HOME${prefix#?} ;;
*) prefix=$PWD/$prefix ;;
esac
prefix=${prefix%/}
bin=$prefix/bin
venv=$prefix/share/shimux/venv
executable=$venv/bin/shimux

# Also true of a link that was left dangling when the environment was deleted by hand.
is_our_link() {
    [ -L "$1" ] || return 1
    case $(readlink "$1") in "$executable" | "$bin/shimux") return 0 ;; esac
    # shellcheck disable=SC3013
    [ "$1" -ef "$executable" ]
}

require_free() {
    if { [ -e "$1" ] || [ -L "$1" ]; } && ! is_our_link "$1"; then
        fail "$1 exists and was not made by this script; move it away or choose another --prefix"
    fi
}

find_python() {
    for candidate in "$@"; do
        if "$candidate" -I -c 'import sys; sys.exit(sys.version_info < (3, 11))' 2>/dev/null; then
            # Not the interpreter of an active virtual environment, which may be deleted some day.
            "$candidate" -I -c 'import sys; print(getattr(sys, "_base_executable", sys.executable))'
            return
        fi
    done
    fail "no Python 3.11 or later was found (tried: $*); install one, or set PYTHON to it"
}

pip_install() {
    if [ -e "$venv/bin/pip" ]; then
        "$venv/bin/python" -I -m pip install --quiet --disable-pip-version-check --no-user "$@"
    else
        "$python" -m pip --python "$venv/bin/python" install --quiet --disable-pip-version-check --no-user "$@"
    fi
}

# Prints the requirements that are the fast engine (fast) or all others, with those of the extra `all` (rest).
requirements() {
    "$venv/bin/python" -I - "$source/pyproject.toml" "$1" <<'END'
import sys, tomllib
with open(sys.argv[1], "rb") as file:
    project = tomllib.load(file)["project"]
extras = project["optional-dependencies"]
for requirement in project["dependencies"] + extras["mcp"] + extras["png"]:
    if requirement.startswith("pyghostty") == (sys.argv[2] == "fast"):
        print(requirement)
END
}

if $uninstall; then
    for link in "$bin/tmux" "$bin/shimux"; do
        if is_our_link "$link"; then rm "$link"; fi
    done
    if [ -e "$venv/pyvenv.cfg" ]; then
        rm -rf "$venv"
        rmdir "$prefix/share/shimux" 2>/dev/null || true
        printf 'Removed shimux from %s. Servers that are running were not stopped.\n' "$prefix"
    else
        printf 'shimux is not installed in %s.\n' "$prefix"
    fi
    exit
fi

source=$(CDPATH='' cd -- "$(dirname -- "$0")" && pwd)
[ -f "$source/shim/shimux/entry.py" ] || fail "run this script from a checkout of shimux"
require_free "$bin/shimux"
if $tmux_alias; then require_free "$bin/tmux"; fi
if [ -n "${PYTHON:-}" ]; then
    python=$(find_python "$PYTHON")
else
    python=$(find_python python3 python3.15 python3.14 python3.13 python3.12 python3.11 python)
fi
mkdir -p "$bin" "$prefix/share/shimux" || fail "cannot write to $prefix; choose another --prefix"

if ! "$venv/bin/python" -I -m pip --version >/dev/null 2>&1; then
    if [ -e "$venv" ] && [ ! -e "$venv/pyvenv.cfg" ]; then fail "$venv exists and is not a virtual environment"; fi
    if "$python" -I -c 'import ensurepip' 2>/dev/null; then
        "$python" -I -m venv --clear "$venv"
    elif "$python" -m pip --version >/dev/null 2>&1; then
        "$python" -I -m venv --without-pip "$venv"
    else
        fail "$python has neither pip nor ensurepip; on Debian and Ubuntu, install the package python3-venv"
    fi
fi

printf 'Installing shimux in %s\n' "$venv"
list=$venv/requirements.txt
requirements rest >"$list"
# An older wheel is better than a newer source release, which may need a C or Rust compiler.
pip_install --prefer-binary --requirement "$list" || fail "could not install the dependencies"
# No environment marker tells musl from glibc or an old macOS from a new one, so the fast engine is tried apart.
requirements fast >"$list"
if ! pip_install --only-binary pyghostty --requirement "$list" 2>/dev/null; then
    echo "The ghostty engine could not be installed here. Without a C compiler, shimux will use pyte."
fi
rm "$list"
pip_install --no-deps --force-reinstall "$source" || fail "could not build shimux"

"$executable" install-cli --path "$bin/shimux"
if $tmux_alias; then "$executable" alias --dir "$bin"; fi
