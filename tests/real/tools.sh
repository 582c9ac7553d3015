# shellcheck shell=bash
# Installs pinned tools into a cache outside the checkout. Sourced by ./run and by the scripts in .ci/.

tools_cache=${XDG_CACHE_HOME:-$HOME/.cache}/hostwright-tests

die() {
    printf 'error: %s\n' "$*" >&2
    exit 2
}

step() {
    printf '\n==> %s\n' "$*"
    "$@"
}

# install_system_packages PACKAGE...
install_system_packages() {
    ((EUID == 0)) || die "install these packages first: $*"
    step apt-get update --quiet
    DEBIAN_FRONTEND=noninteractive step apt-get install --quiet --yes --no-install-recommends "$@"
}

# need_programs PROGRAM:PACKAGE...
# Installs the Debian package of each program that is missing.
need_programs() {
    local pair missing=()
    for pair in "$@"; do
        PATH=$PATH:/usr/sbin:/sbin command -v "${pair%:*}" >/dev/null || missing+=("${pair#*:}")
    done
    ((${#missing[@]} == 0)) || install_system_packages "${missing[@]}"
}

# cached NAME PINS INSTALLER [ARG...]
# Sets $installed to a folder that `INSTALLER FOLDER ARG...` has filled, once for each value of PINS.
# A venv or a conda prefix cannot be moved, so the folder is filled in place and stamped last. One
# without a stamp is what an interrupted install left, and is made again.
cached() {
    local name=$1 pins=$2 installer=$3
    shift 3
    installed=$tools_cache/$name-$(printf '%s\n' "$(uname -m)" "$pins" | sha256sum | cut -c1-16)
    mkdir -p "$tools_cache"
    (
        flock 9
        if [[ ! -e $installed/.complete ]]; then
            printf 'Installing %s into %s\n' "$name" "$installed"
            rm -rf "$installed"
            "$installer" "$installed" "$@"
            touch "$installed/.complete"
        fi
    ) 9>"$installed.lock" >&2
}

# install_conda_package FOLDER PACKAGE NEED [OPTION...]
install_conda_package() {
    command -v micromamba >/dev/null ||
        die "$3. Put it on PATH, or install micromamba, and this script will take it from conda-forge."
    micromamba create --yes --quiet --root-prefix "$tools_cache/mamba" --prefix "$1" \
        --override-channels --channel conda-forge "$2" "${@:4}"
}

install_npm_packages() {
    mkdir "$1"
    cp "$2" "$1/package.json"
    npm install --prefix "$1" --ignore-scripts --no-audit --no-fund --no-package-lock
}

install_venv() {
    python3 -c 'import ensurepip' 2>/dev/null || install_system_packages python3-venv
    python3 -m venv "$1"
    "$1/bin/python" -m pip install --quiet --disable-pip-version-check --requirement "$2"
}

node_is_usable() {
    command -v node >/dev/null && command -v npm >/dev/null &&
        printf '%s\n' v22.19.0 "$(node --version)" | sort --version-sort --check=quiet
}

# use_conda_package NAME PACKAGE NEED
# Sets $installed to a prefix with that package. NEED is the start of the error if it cannot be installed.
use_conda_package() {
    cached "$1" "$2" install_conda_package "$2" "$3"
}

# Puts Node 22.19 or newer on PATH.
use_node() {
    if ! node_is_usable; then
        use_conda_package node nodejs=24 "the hosts need Node 22.19 or newer, with npm"
        PATH=$installed/bin:$PATH
    fi
}

# use_npm_packages NAME PACKAGE_JSON
# Sets $installed to a folder whose node_modules holds the packages. It is not put on PATH.
use_npm_packages() {
    use_node
    cached "$1" "$(cat "$2")" install_npm_packages "$2"
}

# use_venv REQUIREMENTS
# Sets $installed to a virtual environment with those packages.
use_venv() {
    python3 -c 'import sys; sys.exit(sys.version_info < (3, 11))' ||
        die "this needs Python 3.11 or newer as python3."
    cached venv "$(python3 -c 'import sys; print(sys.base_prefix, sys.version)' && cat "$1")" install_venv "$1"
}
