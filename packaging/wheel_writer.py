"""Writes a wheel that has no Python in it. pre-commit's build can install no library for that."""

import base64
import hashlib
import stat
import zipfile
from pathlib import Path

# A fixed time makes the same files give the same archive.
EARLIEST_ZIP_TIME = (1980, 1, 1, 0, 0, 0)

# By its path in an archive: a file's content and its permission bits.
Files = dict[str, tuple[bytes, int]]


def write_zip(path: Path, files: Files) -> None:
    with zipfile.ZipFile(path, "w") as archive:
        for name, (content, mode) in files.items():
            entry = zipfile.ZipInfo(name, EARLIEST_ZIP_TIME)
            entry.external_attr = (stat.S_IFREG | mode) << 16
            archive.writestr(entry, content, zipfile.ZIP_DEFLATED)


def write_wheel(
    folder: Path, *, name: str, version: str, platforms: list[str], metadata: str, files: Files
) -> str:
    """Returns the wheel's file name. `metadata` is what follows the version in METADATA.

    In the paths of `files`, `{data}` and `{info}` stand for the wheel's two special folders.
    """
    stem = f"{name.replace('-', '_')}-{version}"
    tags = "".join(f"Tag: py3-none-{platform}\n" for platform in platforms)
    texts = {
        "{info}/METADATA": f"Metadata-Version: 2.4\nName: {name}\nVersion: {version}\n{metadata}",
        "{info}/WHEEL": f"Wheel-Version: 1.0\nGenerator: {name}\nRoot-Is-Purelib: false\n{tags}",
    }
    files = files | {path: (text.encode(), 0o644) for path, text in texts.items()}
    folders = {"data": f"{stem}.data", "info": f"{stem}.dist-info"}
    files = {path.format_map(folders): file for path, file in files.items()}

    record_path = f"{folders['info']}/RECORD"
    record = ""
    for path, (content, _) in files.items():
        digest = base64.urlsafe_b64encode(hashlib.sha256(content).digest()).rstrip(b"=").decode()
        record += f"{path},sha256={digest},{len(content)}\n"
    files[record_path] = (f"{record}{record_path},,\n".encode(), 0o644)

    file_name = f"{stem}-py3-none-{'.'.join(platforms)}.whl"
    write_zip(folder / file_name, files)
    return file_name
