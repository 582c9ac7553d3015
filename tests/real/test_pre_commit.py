"""The real pre-commit installs the hooks with no compiler and no network, and git runs them."""

import json
import shutil

import pytest

from harness.sandbox import setting
from harness.shell import CHECKOUT, Shell

RULE = ".hostwright/rules/money.md"


@pytest.fixture(scope="module")
def hooks(tmp_path_factory):
    """A repository with the work tree's hook definitions."""
    shell = Shell(tmp_path_factory.mktemp("hooks"))
    for name in (".pre-commit-hooks.yaml", "pyproject.toml"):
        shutil.copy(CHECKOUT / name, shell.root)
    shutil.copytree(CHECKOUT / "packaging", shell.root / "packaging")
    shell.run("git add . && git commit --quiet --message hooks")
    return {"repo": str(shell.root), "rev": shell.run("git rev-parse HEAD").strip()}


@pytest.fixture
def shell(tmp_path, hooks):
    shell = Shell(tmp_path, is_offline=True)
    shell.env["PATH"] += f":{setting('HOSTWRIGHT_TEST_AUTHORING_VENV') / 'bin'}"
    used = [{"id": "hostwright-lint"}, {"id": "hostwright-check", "language": "system"}]
    shell.write(".pre-commit-config.yaml", json.dumps({"repos": [{**hooks, "hooks": used}]}))
    shell.write(RULE, "Money is held in cents.\n")
    shell.run("hostwright init --yes --hosts codex && git add . && git commit --message first")
    return shell


def verdicts(printed):
    """What pre-commit said of `lint` and of `check`."""
    lines = [line for line in printed.splitlines() if line.startswith("hostwright ")]
    return [line.rpartition(".")[2] for line in lines if "....." in line]


def test_a_hook_installs_the_wheel_that_its_user_names(shell, hooks, built):
    (shell.programs / "hostwright").unlink()
    wheel = ["--no-index", f"--find-links={built / 'wheels'}", "hostwright"]
    used = [{"id": "hostwright-check", "additional_dependencies": wheel}]
    shell.write(".pre-commit-config.yaml", json.dumps({"repos": [{**hooks, "hooks": used}]}))
    assert verdicts(shell.run("pre-commit run --all-files")) == ["Passed"]


def test_a_commit_is_refused_for_a_typo_and_for_a_missed_sync(shell):
    shell.run("pre-commit install")
    shell.write(RULE, "---\nhosts: [codx]\n---\nMoney is held in pence.\n")
    printed = shell.run("git commit --all --message typo", status=1)
    assert verdicts(printed) == ["Failed", "Failed"]
    assert "money.md:2" in printed

    shell.write(RULE, "Money is held in pence.\n")
    printed = shell.run("git commit --all --message stale", status=1)
    assert verdicts(printed) == ["Passed", "Failed"]
    assert "pence" not in (shell.root / "AGENTS.md").read_text()

    printed = shell.run("hostwright sync && git commit --all --message synced")
    assert verdicts(printed) == ["Passed", "Passed"]


def test_a_push_is_refused_even_if_a_source_was_only_deleted(shell):
    shell.run("git init --quiet --bare ../remote && git remote add origin ../remote")
    shell.run("git push origin main && pre-commit install --hook-type pre-push")
    shell.run(f"git rm {RULE} && git commit --message deleted")
    assert verdicts(shell.run("git push origin main", status=1)) == ["Passed", "Failed"]

    shell.run("hostwright sync && git commit --all --message synced")
    assert verdicts(shell.run("git push origin main")) == ["Passed", "Passed"]
