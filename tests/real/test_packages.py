"""The real pip, uv, npm and pnpm install the packages, with no network."""

import hashlib
import json
import shlex
import shutil
import tarfile
import zipfile
from pathlib import Path

import pytest

from harness import packages
from harness.model import Script
from harness.sandbox import add_powershell
from harness.shell import CHECKOUT, Shell

GUARD = {
    "event": "before-tool",
    "tool": "shell",
    "run": "! grep -q vetoed || { echo NOT_THAT >&2; exit 2; }",
}
MANUAL = (CHECKOUT / "docs/install.md").read_text()
UV_INDEX = MANUAL.partition("```toml")[2].partition("```")[0]
PLATFORMS = ["linux-x64", "linux-arm64", "darwin-x64", "darwin-arm64", "win32-x64"]
# The command that installs it, and how it is then started. The first three are for a whole machine.
INSTALLS = {
    "pip": (
        "python3 -m venv ~/env && ~/env/bin/pip install --no-index --find-links $WHEELS hostwright",
        "~/env/bin/hostwright",
    ),
    "uv": ("uv tool install --no-index --find-links $WHEELS hostwright", "~/.local/bin/hostwright"),
    "npm": (
        "npm install --global --offline --prefix ~/env"
        " $NPM/hostwright-[0-9]*.tgz $NPM/*-$PLATFORM-*.tgz",
        "~/env/bin/hostwright",
    ),
    "uv-pin": (
        f"uv init --bare --name app && echo {shlex.quote(UV_INDEX)}"
        ' | sed "s,vendor/hostwright,$WHEELS," >> pyproject.toml && uv add --dev hostwright',
        "uv run hostwright",
    ),
    "npm-pin": (
        "echo {} > package.json && npm install --offline --save-optional $NPM/hostwright-[a-z]*.tgz"
        " && npm install --offline --save-dev $NPM/hostwright-[0-9]*.tgz",
        "npx --no-install hostwright",
    ),
    "pnpm-pin": (
        "echo {} > package.json && pnpm add --offline --save-dev $NPM/hostwright-[0-9]*.tgz",
        "pnpm exec hostwright",
    ),
}
PINS = [name for name in INSTALLS if name.endswith("-pin")]


@pytest.fixture
def shell(tmp_path, built):
    shell = Shell(tmp_path, is_offline=True)
    packages.equip(shell, built)
    return shell


def override(shell, platform):
    """Where pnpm is to find a platform's package. `-` leaves out one that was not built."""
    files = Path(shell.env["NPM"]).glob(f"hostwright-{platform}-*.tgz")
    return next((f"file:{file}" for file in files), "-")


def install(shell, name):
    command, program = INSTALLS[name]
    if name == "pnpm-pin":
        overrides = {f"@hostwright/{each}": override(shell, each) for each in PLATFORMS}
        shell.write("pnpm-workspace.yaml", json.dumps({"overrides": overrides}))
    shell.run(command)
    return program


@pytest.mark.parametrize("name", INSTALLS)
def test_from_a_package_to_a_synced_project(shell, name):
    program = install(shell, name)
    shell.write(".hostwright/rules/money.md", "Money is held in cents.\n")
    shell.run(f"{program} init --yes --hosts claude,codex")
    assert "in sync" in shell.run(f"{program} check")
    assert "cents" in (shell.root / "AGENTS.md").read_text()
    shell.write(".hostwright/rules/money.md", "Money is held in pence.\n")
    shell.run(f"{program} check", status=1)


@pytest.mark.parametrize("name", PINS)
def test_a_hook_reaches_the_pinned_copy_without_node_in_sh_and_powershell(shell, name):
    program = install(shell, name)
    config = {"version": 1, "hosts": ["gemini", "claude", "cursor"], "hooks": [GUARD]}
    shell.write(".hostwright/config.yaml", json.dumps(config))
    shell.run(f"{program} sync")
    assert "hooks do nothing" not in shell.run(f"{program} doctor")
    (shell.programs / "node").unlink()
    add_powershell(shell.programs)
    for file, event, tool in [
        (".gemini/settings.json", "BeforeTool", "run_shell_command"),
        (".claude/settings.json", "PreToolUse", "Bash"),
    ]:
        settings = json.loads((shell.root / file).read_text())
        line = shlex.quote(settings["hooks"][event][0]["hooks"][0]["command"])
        shell.write("web/in", json.dumps({"tool_name": tool, "tool_input": {"command": "vetoed"}}))
        for start in ("sh -c", "pwsh -NoProfile -Command"):
            assert "NOT_THAT" in shell.run(f"cd web && {start} {line} < in")


def test_copilot_under_powershell_is_told_that_the_pinned_copy_is_missing(shell):
    program = install(shell, "npm-pin")
    config = {"version": 1, "hosts": ["copilot"], "hooks": [GUARD]}
    shell.write(".hostwright/config.yaml", json.dumps(config))
    shell.run(f"{program} sync && rm -r node_modules")
    add_powershell(shell.programs)
    settings = json.loads((shell.root / ".github/hooks/hostwright.json").read_text())
    line = shlex.quote(settings["hooks"]["SessionStart"][0]["hooks"][0]["powershell"])
    # It shows stderr only after status 2.
    printed = shell.run(f"COPILOT_PROJECT_DIR=. pwsh -NoProfile -Command {line}", status=2)
    assert "hostwright is not installed" in printed


def test_a_real_host_runs_its_hooks_through_the_pin(host, project, shell):
    install(shell, "npm-pin")
    shutil.copy(shell.root / "package.json", project.root)
    shutil.move(shell.root / "node_modules", project.root)
    project.write(".gitignore", "node_modules\n")
    project.sync(hooks=[GUARD])
    steps = {name: host.shell(f"touch {name}.txt") for name in ("vetoed", "fine")}
    run = project.run(
        host, Script(steps), set_up=lambda home: (home.parent / "bin/hostwright").unlink()
    )
    assert "NOT_THAT" in run.result("vetoed")
    assert [file.name for file in project.root.glob("*.txt")] == ["fine.txt"]


def test_npms_launcher_names_a_missing_binary(shell):
    shell.run("echo {} > package.json && npm install --offline $NPM/hostwright-[0-9]*.tgz")
    assert "is not installed" in shell.run("npx --no-install hostwright check", status=127)


def test_npms_launcher_ends_the_binary_with_itself(shell):
    program = install(shell, "npm")
    shell.run(f"{program} init --yes --hosts codex")
    # `cat` ends only once every process that holds the pipe has.
    watch = f"{program} sync --watch 2>&1 & until [ -s log ]; do sleep 0.1; done; kill $!; wait $!"
    assert shell.run(f"({watch}; echo $? > status) | cat > log; cat status").strip() == "143"


def test_every_archive_has_its_checksum_its_program_and_the_licenses(built):
    lines = (built / "archives/SHA256SUMS").read_text().splitlines()
    checksums = {name: digest for digest, name in map(str.split, lines)}
    archives = list((built / "archives").glob("hostwright-*"))
    assert archives
    for path in archives:
        assert checksums.pop(path.name) == hashlib.sha256(path.read_bytes()).hexdigest()
        if path.suffix == ".zip":
            with zipfile.ZipFile(path) as archive:
                names, program = archive.namelist(), "hostwright.exe"
        else:
            with tarfile.open(path) as archive:
                names, program = archive.getnames(), "hostwright"
        expected = {program, "LICENSE-MIT", "LICENSE-APACHE", "LICENSE-THIRD-PARTY", "README.md"}
        assert {name.partition("/")[2] for name in names} == expected
    assert not checksums
