"""The packages to install, and the package managers to do it with."""

import os
import platform
import shutil
import subprocess
import sys
from pathlib import Path

from .sandbox import SetupError, setting
from .shell import CHECKOUT, Shell

NPM_PLATFORM = {"x86_64": "linux-x64", "aarch64": "linux-arm64"}[platform.machine()]


def build(folder: Path) -> Path:
    """The packages that the environment names, or else the binary under test, packed."""
    if "HOSTWRIGHT_TEST_PACKAGES" in os.environ:
        return setting("HOSTWRIGHT_TEST_PACKAGES")
    binary = f"{platform.machine()}-unknown-linux-musl={setting('HOSTWRIGHT')}"
    subprocess.run(
        [sys.executable, "-B", CHECKOUT / "packaging/pack.py", folder, binary], check=True
    )
    return folder


def equip(shell: Shell, packages: Path) -> None:
    """Takes hostwright off the shell's PATH, and puts the package managers on it."""
    (shell.programs / "hostwright").unlink()
    pnpm = setting("HOSTWRIGHT_TEST_AUTHORING_MODULES") / ".bin/pnpm"
    managers = {"uv": setting("HOSTWRIGHT_TEST_UV"), "pnpm": pnpm}
    for name in ("npm", "npx"):
        found = shutil.which(name)
        if not found:
            raise SetupError(f"the tests of the packages need `{name}` on PATH")
        managers[name] = Path(found)
    for name, program in managers.items():
        (shell.programs / name).symlink_to(program)
    shell.env |= {
        "WHEELS": str(packages / "wheels"),
        "NPM": str(packages / "npm"),
        "PLATFORM": NPM_PLATFORM,
    }
