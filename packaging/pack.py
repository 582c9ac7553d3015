"""pack.py OUT TARGET=BINARY...

Puts each binary into an archive, a wheel and an npm package below OUT.
What OUT has for other targets stays.
"""

import gzip
import hashlib
import io
import json
import subprocess
import sys
import tarfile
from collections import defaultdict
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from wheel_writer import Files, write_wheel, write_zip

CHECKOUT = Path(__file__).resolve().parent.parent
NAME = "hostwright"
PROGRAM, TEXT = 0o755, 0o644
NOTICE_NAMES = ("licen", "copying", "copyright", "notice", "unlicense")


@dataclass(frozen=True)
class Platform:
    npm_os: str
    npm_cpu: str
    wheel_tags: list[str]

    @property
    def npm_name(self) -> str:
        return f"@{NAME}/{self.npm_os}-{self.npm_cpu}"

    @property
    def is_windows(self) -> bool:
        return self.npm_os == "win32"


def linux_tags(machine: str) -> list[str]:
    """A static binary needs no C library, so one wheel serves both kinds."""
    return [f"{kind}_{machine}" for kind in ("manylinux2014", "manylinux_2_17", "musllinux_1_1")]


PLATFORMS = {
    "x86_64-unknown-linux-musl": Platform("linux", "x64", linux_tags("x86_64")),
    "aarch64-unknown-linux-musl": Platform("linux", "arm64", linux_tags("aarch64")),
    "x86_64-apple-darwin": Platform("darwin", "x64", ["macosx_11_0_x86_64"]),
    "aarch64-apple-darwin": Platform("darwin", "arm64", ["macosx_11_0_arm64"]),
    "x86_64-pc-windows-gnu": Platform("win32", "x64", ["win_amd64"]),
}


class Release:
    def __init__(self, out: Path) -> None:
        command = ["cargo", "metadata", "--locked", "--format-version=1"]
        crates = json.loads(subprocess.check_output(command, cwd=CHECKOUT))["packages"]
        self.crate = next(crate for crate in crates if crate["name"] == NAME)
        self.version: str = self.crate["version"]
        self.readme = (CHECKOUT / "README.md").read_bytes()
        self.licenses: Files = {
            path.name: (path.read_bytes(), TEXT) for path in sorted(CHECKOUT.glob("LICENSE-*"))
        }
        dependencies = [crate for crate in crates if crate is not self.crate]
        self.licenses["LICENSE-THIRD-PARTY"] = (notices(dependencies).encode(), TEXT)
        self.archives, self.wheels, self.npm = out / "archives", out / "wheels", out / "npm"
        for folder in (self.archives, self.wheels, self.npm):
            folder.mkdir(parents=True, exist_ok=True)

    def add_target(self, target: str, binary: Path) -> None:
        platform = PLATFORMS[target]
        file_name = f"{NAME}.exe" if platform.is_windows else NAME
        program = {file_name: (binary.read_bytes(), PROGRAM)}

        stem = f"{NAME}-{self.version}-{target}"
        files = inside(stem, program | self.licenses | {"README.md": (self.readme, TEXT)})
        if platform.is_windows:
            write_zip(self.archives / f"{stem}.zip", files)
        else:
            write_tar(self.archives / f"{stem}.tar.gz", files)

        write_wheel(
            self.wheels,
            name=NAME,
            version=self.version,
            platforms=platform.wheel_tags,
            metadata=self.wheel_metadata(),
            files=inside("{data}/scripts", program) | inside("{info}/licenses", self.licenses),
        )
        # `preferUnplugged` has Yarn unpack the binary, which cannot run from inside a zip file.
        keys = {"os": [platform.npm_os], "cpu": [platform.npm_cpu], "preferUnplugged": True}
        self.write_npm_package(platform.npm_name, keys, program)

    def wheel_metadata(self) -> str:
        lines = [
            f"Summary: {self.crate['description']}",
            f"License-Expression: {self.crate['license']}",
            *(f"License-File: {name}" for name in self.licenses),
            "Description-Content-Type: text/markdown",
        ]
        return "\n".join([*lines, "", self.readme.decode()])

    def add_main_npm_package(self) -> None:
        keys = {
            "bin": {NAME: "launcher.js"},
            "engines": {"node": ">=18"},
            "optionalDependencies": {each.npm_name: self.version for each in PLATFORMS.values()},
        }
        launcher = (CHECKOUT / "packaging/npm/launcher.js").read_bytes()
        files = {"launcher.js": (launcher, PROGRAM), "README.md": (self.readme, TEXT)}
        self.write_npm_package(NAME, keys, files)

    def write_npm_package(self, name: str, keys: dict[str, Any], files: Files) -> None:
        shared = {key: self.crate[key] for key in ("version", "description", "license")}
        manifest = json.dumps({"name": name, **shared, **keys}, indent=2) + "\n"
        files = {"package.json": (manifest.encode(), TEXT)} | files | self.licenses
        file_name = f"{name.lstrip('@').replace('/', '-')}-{self.version}.tgz"
        write_tar(self.npm / file_name, inside("package", files))

    def write_checksums(self) -> None:
        lines = [
            f"{hashlib.sha256(path.read_bytes()).hexdigest()}  {path.name}\n"
            for path in sorted(self.archives.glob(f"{NAME}-*"))
        ]
        (self.archives / "SHA256SUMS").write_text("".join(lines))


def notices(crates: list[dict[str, Any]]) -> str:
    """The licenses of `crates`, which must go with a binary. Each text stands once."""
    users = defaultdict(list)
    for crate in crates:
        paths = sorted(Path(crate["manifest_path"]).parent.iterdir())
        found = [
            path for path in paths if path.is_file() and path.name.lower().startswith(NOTICE_NAMES)
        ]
        texts = [path.read_text(errors="replace").strip() for path in found]
        for text in texts or [f"License: {crate['license']}"]:
            users[text].append(f"{crate['name']} {crate['version']}")
    return "".join(f"==== {', '.join(names)}\n\n{text}\n\n" for text, names in users.items())


def inside(folder: str, files: Files) -> Files:
    return {f"{folder}/{name}": file for name, file in files.items()}


def write_tar(path: Path, files: Files) -> None:
    with (
        gzip.GzipFile(path, "wb", compresslevel=6, mtime=0) as packed,
        tarfile.open(fileobj=packed, mode="w") as archive,
    ):
        for name, (content, mode) in files.items():
            entry = tarfile.TarInfo(name)
            entry.size, entry.mode = len(content), mode
            archive.addfile(entry, io.BytesIO(content))


def main(arguments: list[str]) -> None:
    pairs = [argument.partition("=") for argument in arguments[1:]]
    if not pairs or any(target not in PLATFORMS or not binary for target, _, binary in pairs):
        sys.exit(f"usage: {__doc__}\nThe targets are: {', '.join(PLATFORMS)}")
    release = Release(Path(arguments[0]))
    for target, _, binary in pairs:
        release.add_target(target, Path(binary))
    release.add_main_npm_package()
    release.write_checksums()


if __name__ == "__main__":
    main(sys.argv[1:])
