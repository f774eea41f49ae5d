#!/bin/sh
# Make .venv, unless a usable one is there. An argument names the Python; otherwise one is found.
set -eu

new_enough() {
    "$1" -c 'import sys; sys.exit(sys.version_info < (3, 14))' >/dev/null 2>&1
}

if new_enough .venv/bin/python && .venv/bin/python -m pip --version >/dev/null 2>&1; then
    exit 0
fi

[ $# -gt 0 ] || set -- python3 python3.14 python3.15 python
problem="Unrolled needs Python 3.14 or later, and found none (it tried: $*).
Install one from https://www.python.org/downloads/ or your package manager, and try again.
If you have one elsewhere, name it: PYTHON=/path/to/python3 make run"

for python in "$@"; do
    if new_enough "$python"; then
        rm -rf .venv
        if output=$("$python" -m venv .venv 2>&1); then
            exit 0
        fi
        rm -rf .venv
        problem="$output
$python could not make .venv. On Debian and Ubuntu, run: sudo apt install python3-venv"
    fi
done
echo "$problem" >&2
exit 1
