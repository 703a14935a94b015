"""A report's file."""

from pathlib import Path

from boardsvc.lab.common.errors import LabError


def write_output(flag: str, path: Path, content: bytes | None) -> None:
    """With None it is only opened, so that a bad path is not found out minutes later."""
    try:
        with path.open("ab" if content is None else "wb") as file:
            file.write(content or b"")
    except OSError as error:
        raise LabError(f"{flag}: cannot write {path}: {error.strerror}") from None
