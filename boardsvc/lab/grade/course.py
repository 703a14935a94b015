"""What a class is graded on: its teams, and the weighted parts of its `[[check]]` tables."""

from collections import Counter
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

from attrs import evolve, frozen

from boardsvc.core.flags import StartupError
from boardsvc.core.refusal import quote
from boardsvc.lab.check import subjects
from boardsvc.lab.check.catalogue import Check, chosen
from boardsvc.lab.check.zappy_server.vocabulary import VARIANTS
from boardsvc.lab.common.command import Command
from boardsvc.lab.common.errors import LabError
from boardsvc.lab.common.teams import TEAMS, Entrant, TeamsFile

USUAL_SUBJECT = "zappy-ai"
MAX_WEIGHT = 1_000_000

_KEYS = {"name": str, "subject": str, "command": str, "only": list, "weight": float, "like": str}


@frozen
class Part:
    """One column of the grades."""

    name: str
    subject: str
    checks: Sequence[Check]
    weight: float = 1
    like: str | None = None
    #: What is run in each team's folder, if that is not the team's own command.
    command: Command | None = None

    @classmethod
    def of(cls, table: Mapping[str, Any]) -> "Part":
        """Raises ValueError."""
        subject, like = table.get("subject", USUAL_SUBJECT), table.get("like")
        only = [table["only"]] if type(table.get("only")) is str else table.get("only")
        if subject not in subjects.SUBJECTS:
            raise ValueError(f"`subject` must be one of {', '.join(subjects.SUBJECTS)}")
        if like not in (None, *VARIANTS):
            raise ValueError(f"`like` must be one of {', '.join(VARIANTS)}")
        if not 0 < (weight := table.get("weight", 1)) <= MAX_WEIGHT:
            raise ValueError(f"`weight` must be above 0, and at most {MAX_WEIGHT:,}")
        checks = chosen(subjects.checks_for(subject), only or ["*"])
        try:
            command = Command.parse(table["command"]) if "command" in table else None
        except ValueError as error:
            raise ValueError(f"`command` {error}") from None
        name = table.get("name", "").strip() or " ".join([subject, *(only or ())])
        return cls(name, subject, checks, weight, like, command)

    def command_of(self, team: Entrant) -> Command:
        """Raises ValueError("must ...")."""
        assert team.command is not None
        own = evolve(self.command, folder=team.command.folder) if self.command else team.command
        return subjects.completed(self.subject, own)


@frozen
class Course:
    title: str
    teams: Sequence[Entrant]
    parts: Sequence[Part]

    @classmethod
    def read(cls, path: Path, chosen_here: Mapping[str, Any]) -> "Course":
        """`chosen_here` is a table in place of the file's, unless it is empty. Raises LabError."""
        try:
            file = TeamsFile(path)
            teams = [team for team in file.teams() if team.command]  # bots earn no grade
            parts = file.each("check", _KEYS, Part.of)
            parts = [Part.of(chosen_here)] if chosen_here or not parts else parts
        except (StartupError, ValueError) as error:
            raise LabError(str(error).removeprefix(f"{TEAMS}: ")) from None
        if not teams:
            raise LabError(f"{path} has no team with a program")
        for what, names in (
            ("teams", [t.team for t in teams]),
            ("checks", [p.name for p in parts]),
        ):
            [(name, count)] = Counter(names).most_common(1)
            if count > 1:
                raise LabError(f"{path}: two {what} have the `name` {quote(name)}")
        for team in teams:
            for part in parts:
                try:
                    part.command_of(team)
                except ValueError as error:
                    whose = f"of team {quote(team.team)} for {quote(part.name)}"
                    raise LabError(f"{path}: the command {whose} {error}") from None
        return cls(path.stem, teams, parts)
