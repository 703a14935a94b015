"""A class's grades as a table, as CSV, and as one page that needs no other file."""

from collections.abc import Iterator, Sequence
from html import escape

from boardsvc.core.text.table import aligned, as_csv
from boardsvc.lab.check.report import lesson
from boardsvc.lab.check.verdicts import Verdict
from boardsvc.lab.grade.course import Course
from boardsvc.lab.grade.marks import FULL_MARKS, Grade, Mark

_STYLE = """
:root { color-scheme: light dark; font: 16px/1.45 system-ui, sans-serif }
body { max-width: 64rem; margin: 2rem auto; padding: 0 1rem }
table { border-collapse: collapse }
th, td { padding: .3rem .8rem; border-bottom: 1px solid #8886; text-align: right }
th:first-child { text-align: left }
small { display: block; font-weight: normal }
pre { overflow-x: auto; padding: .6rem; background: #8882; font-size: .85rem }
summary { cursor: pointer }
.fail { color: light-dark(#b3261e, #ff8a80) }
"""


def as_text(course: Course, grades: Sequence[Grade]) -> str:
    header = ["team", "score", *(part.name for part in course.parts)]
    rows = ([grade.team, grade.score, *map(_fraction, grade.marks)] for grade in grades)
    return "\n".join(aligned([header, *rows]))


def as_spreadsheet(course: Course, grades: Sequence[Grade]) -> bytes:
    """Each part's column is its share of the checks, out of 100."""
    columns = (f"{part.name} (weight {part.weight:g})" for part in course.parts)
    rows = (
        [
            grade.team,
            grade.score,
            *(round(FULL_MARKS * mark.share, 1) for mark in grade.marks),
            "; ".join(dict.fromkeys(_failures(grade))),
        ]
        for grade in grades
    )
    return as_csv([["team", "score", *columns, "failures"], *rows])


def as_page(course: Course, grades: Sequence[Grade]) -> bytes:
    return "\n".join(_page(course, grades)).encode(errors="replace")


def _failures(grade: Grade) -> Iterator[str]:
    for mark in grade.marks:
        yield from (f"{mark.part.subject} {result.name}" for result in mark.having(Verdict.FAIL))


def _fraction(mark: Mark) -> str:
    return f"{mark.passed} of {mark.counted}"


def _page(course: Course, grades: Sequence[Grade]) -> Iterator[str]:
    title = f"Grades: {escape(course.title)}"
    yield '<!doctype html><html lang="en"><meta charset="utf-8">'
    yield '<meta name="viewport" content="width=device-width, initial-scale=1">'
    yield f"<title>{title}</title><style>{_STYLE}</style><h1>{title}</h1>"
    yield f"<table><thead><tr><th>Team<th>Score<small>out of {FULL_MARKS}</small>"
    for part in course.parts:
        yield f"<th>{escape(part.name)}<small>weight {part.weight:g}</small>"
    yield "<tbody>"
    for number, grade in enumerate(grades, 1):
        yield f'<tr><th scope="row"><a href="#team-{number}">{escape(grade.team)}</a>'
        yield f"<td>{grade.score:g}"
        yield from (f"<td>{_fraction(mark)}" for mark in grade.marks)
    yield "</table><p>A warning is a pass. A check that is skipped because another failed counts"
    yield "as failed; one that is skipped for any other reason is left out.</p>"
    for number, grade in enumerate(grades, 1):
        yield f'<h2 id="team-{number}">{escape(grade.team)}: {grade.score:g}</h2>'
        for mark in grade.marks:
            yield f"<h3>{escape(mark.part.name)}: {_fraction(mark)}</h3>"
            yield from _findings(mark)


def _findings(mark: Mark) -> Iterator[str]:
    for verdict in (Verdict.FAIL, Verdict.WARN):
        for result in mark.having(verdict):
            yield f'<details{" open" * (verdict is Verdict.FAIL)}><summary class="{verdict}">'
            yield f"{verdict.upper()} {result.name}</summary>"
            yield f"<pre>{escape(lesson(result))}</pre></details>"
    if skipped := mark.having(Verdict.SKIP):
        yield f"<details><summary>{len(skipped)} skipped</summary><ul>"
        yield from (f"<li>{result.name}, as {escape(result.got)}" for result in skipped)
        yield "</ul></details>"
