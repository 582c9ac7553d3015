"""pre-commit runs `pip install .` in a hook's repository. This gives it an empty package."""

from pathlib import Path

from wheel_writer import write_wheel


def build_wheel(
    wheel_directory: str, config_settings: object = None, metadata_directory: object = None
) -> str:
    return write_wheel(
        Path(wheel_directory),
        name="hostwright-pre-commit",
        version="0",
        platforms=["any"],
        metadata="Summary: Empty. The program is in the wheels that .ci/package builds.\n",
        files={},
    )
