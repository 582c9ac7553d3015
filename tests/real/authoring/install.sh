# shellcheck shell=bash
# Installs what test_editor.py, test_packages.py, test_pre_commit.py, test_prettier.py and test_sarif.py run, and exports
# where it is. Sourced by ../run, after tools.sh.

use_authoring_tools() {
    local folder installed
    folder=$(dirname "${BASH_SOURCE[0]}")

    use_npm_packages authoring-tools "$folder/package.json"
    export HOSTWRIGHT_TEST_AUTHORING_MODULES=${installed:?}/node_modules

    use_venv "$folder/requirements.txt"
    export HOSTWRIGHT_TEST_AUTHORING_VENV=$installed
}

use_authoring_tools
