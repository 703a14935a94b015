"""What a class list would do, for the operator to look at before anything is registered."""

from contextlib import suppress

from attrs import evolve

from boardsvc.core.refusal import Refusal
from boardsvc.tournaments.class_list import Choices, ClassList, Pupil, read_class_list
from boardsvc.tournaments.entries import Entry
from boardsvc.tournaments.parcels import Parcels
from boardsvc.tournaments.register import Enrolment
from boardsvc.tournaments.shapes import CodePage, PreviewRow
from boardsvc.tournaments.sheets import CODE_PAGES, NotUnicode
from boardsvc.tournaments.state import State

NAMES_A_CODE_PAGE = 6


def look_at(data: bytes, choices: Choices) -> tuple[ClassList, list[CodePage]]:
    """The list or, if it is not Unicode, how its names read in each code page. For a worker."""
    with suppress(NotUnicode):
        found = read_class_list(data, choices)
        return evolve(found, pupils=Parcels(found.pupils)), []
    pages: list[CodePage] = []
    for encoding, title in CODE_PAGES.items():
        with suppress(Refusal):
            found = read_class_list(data, evolve(choices, encoding=encoding))
            names = [each.entry.name for each in found.pupils if each.entry]
            cells = [cell for row in found.top for cell in row.cells]
            telling = dict.fromkeys(each for each in (*names, *cells) if not each.isascii())
            pages.append({"encoding": encoding, "title": title, "names": [*telling]})
    # Those in which the first two differ go first, as Turkish is Western but for six letters.
    common = set(pages[0]["names"]).intersection(pages[1]["names"]) if pages[1:] else set()
    for page in pages:
        page["names"] = sorted(page["names"], key=common.__contains__)[:NAMES_A_CODE_PAGE]
    if not pages:
        return read_class_list(data, choices), []
    return ClassList((), (), 1, ()), pages


def preview_row(state: State, enrolment: Enrolment, pupil: Pupil) -> PreviewRow:
    entry = pupil.entry or Entry("")
    row: PreviewRow = {
        "line": pupil.line,
        "name": entry.name,
        "class": entry.group,
        "address": entry.address,
        "key": entry.key,
        "bot": entry.level,
        "status": "refused",
        "code": "bad-player" if pupil.problem else "",
        "problem": pupil.problem,
    }
    if pupil.entry:
        try:
            is_known = enrolment.add(entry).player in state.players
            row["status"] = (
                "known" if is_known else "namesake" if state.named(entry.name) else "new"
            )
        except Refusal as refusal:
            row["code"], row["problem"] = refusal.code, refusal.reason
    return row
