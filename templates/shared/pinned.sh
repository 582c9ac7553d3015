#!/bin/sh
# NOTICE
# Runs the hostwright that this repository has as a dependency, or else the one on PATH.

root=$(CDPATH='' cd -- "${0%/*}/../.." && pwd)

# Hooks start this script as a git alias, for which git moves to the top of the checkout and sets these.
if [ -n "${GIT_PREFIX+set}" ]; then
    cd "./$GIT_PREFIX" || exit 1
    unset GIT_PREFIX GIT_DIR GIT_WORK_TREE
fi

# Sets $program to the binary that a package manager has put in the folder $1. npm's own command would start Node.js.
find_in() {
    for folder in "$1"/node_modules/hostwright/../@hostwright/* "$1"/node_modules/.pnpm/node_modules/@hostwright/* \
        "$1"/.yarn/unplugged/@hostwright-*/node_modules/@hostwright/* \
        "$1"/.venv/bin "$1"/.venv/Scripts "$1"/venv/bin "$1"/venv/Scripts; do
        program=$folder/hostwright
        # A container may share its folder with another system, whose binary does not run here.
        if [ -f "$program" ] && "$program" --version >/dev/null 2>&1 </dev/null; then return 0; fi
    done
    return 1
}

# A workspace installs at the top of the checkout, and a new worktree has only what the main checkout has.
find_in_checkout() {
    top=$(git -C "$root" rev-parse --show-toplevel 2>/dev/null) || return 1
    find_in "$top" && return 0
    main=$(git -C "$root" rev-parse --path-format=absolute --git-common-dir)/..
    find_in "$main/$(git -C "$root" rev-parse --show-prefix)" || find_in "$main"
}

if find_in "$root" || find_in_checkout || program=$(command -v hostwright); then
    exec "$program" "$@"
fi
echo "hostwright is not installed. Install this repository's development dependencies." >&2
exit 127
