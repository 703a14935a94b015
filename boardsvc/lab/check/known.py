"""`--expect`: the failures that a team knows of, so that only new ones stop its build."""

from collections.abc import Sequence
from pathlib import Path

from attrs import evolve, frozen

from boardsvc.core import flags
from boardsvc.core.flags.text_file import read_text
from boardsvc.core.refusal import quote
from boardsvc.lab.check.catalogue import matches
from boardsvc.lab.check.subjects import SUBJECTS, checks_for
from boardsvc.lab.check.verdicts import Result
from boardsvc.lab.common.errors import LabError

EXPECT = flags.Flag[Path | None](
    "expect", flags.path, None, "a list of known failures; only others give status 1", "FILE"
)


@frozen
class KnownFailures:
    #: Each line's subject, or None for any, and its glob.
    entries: Sequence[tuple[str | None, str]] = ()

    @classmethod
    def read(cls, path: Path | None, subjects: Sequence[str]) -> "KnownFailures":
        """Each line is `[FAIL] [SUBJECT] GLOB`, and `#` begins a comment. Raises LabError."""
        try:
            lines = read_text(path, EXPECT).splitlines() if path else []
        except flags.StartupError as error:
            raise LabError(str(error)) from None
        entries: list[tuple[str | None, str]] = []
        for number, line in enumerate(lines, 1):
            words = line.partition("#")[0].lower().split()
            words = words[1:] if words[:1] == ["fail"] else words
            subject = words.pop(0) if len(words) > 1 and words[0] in SUBJECTS else None
            if not words:
                continue
            checks = (
                check for name in ([subject] if subject else subjects) for check in checks_for(name)
            )
            if len(words) > 1 or not any(matches(check.name, words[0]) for check in checks):
                raise LabError(
                    f"{EXPECT}: {path}, line {number}: {quote(line.strip())} is no check"
                )
            entries.append((subject, words[0]))
        return cls(entries)

    def mark(self, subject: str, results: Sequence[Result]) -> list[Result]:
        globs = [glob for name, glob in self.entries if name in (None, subject)]
        return [
            evolve(result, known=any(matches(result.name, glob) for glob in globs))
            for result in results
        ]
