"""A scratch repository with a shell in it, which sees none of the caller's settings."""

import subprocess
from pathlib import Path

from .sandbox import Sandbox, unshare

CHECKOUT = Path(__file__).resolve().parents[3]


class Shell:
    def __init__(self, scratch: Path, *, is_offline: bool = False) -> None:
        self.root = scratch.resolve() / "my project"
        self.root.mkdir()
        self.env = Sandbox(scratch / "tools").env
        self.programs = Path(self.env["PATH"])
        self._start = unshare() if is_offline else []
        for role in ("AUTHOR", "COMMITTER"):
            self.env |= {f"GIT_{role}_NAME": "test", f"GIT_{role}_EMAIL": "test@example.com"}
        self.run("git init --quiet --initial-branch main")

    def write(self, path: str, text: str) -> None:
        file = self.root / path
        file.parent.mkdir(parents=True, exist_ok=True)
        file.write_text(text)

    def run(self, command: str, status: int = 0) -> str:
        """All that `command` prints. It must exit with `status`."""
        done = subprocess.run(
            [*self._start, "bash", "-c", command],
            cwd=self.root,
            env=self.env,
            stdin=subprocess.DEVNULL,
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
            text=True,
            timeout=180,
            check=False,
        )
        if done.returncode != status:
            raise AssertionError(f"`{command}` exited with {done.returncode}\n{done.stdout}")
        return done.stdout
