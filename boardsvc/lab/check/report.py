"""The results for a person, as JSON, and as JUnit XML."""

import json
from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import groupby
from textwrap import fill, indent
from xml.etree.ElementTree import Element, SubElement, tostring

from attrs import evolve

from boardsvc.lab.check.verdicts import Result, Verdict, has_new_failure

WIDTH = 100
KEYS = ("name", "verdict", "rule", "expected", "got", "transcript")
HOW_TO_REPEAT = (
    "To repeat a transcript, run its first line, and open `nc localhost PORT` once for each "
    "letter. Type what follows `A>`; what follows `A<` is what came back."
)
HOW_TO_READ = (
    "In a transcript, each letter is one of the client's connections. What follows `A>` was sent "
    "to the client, and what follows `A<` came from it. To run one check alone, use --only NAME."
)


def as_text(results: Sequence[Result], advice: str = HOW_TO_REPEAT) -> str:
    """What matters most comes last, where a terminal leaves it in view."""
    paragraphs = ["\n".join(_overview(results))]
    skipped = sorted((r for r in results if r.verdict is Verdict.SKIP), key=lambda r: r.got)
    for why, group in groupby(skipped, key=lambda result: result.got):
        names = ", ".join(result.name for result in group)
        paragraphs.append(_wrapped(f"SKIP, as {why}: {names}", "", "  "))
    for verdict in (Verdict.WARN, Verdict.FAIL):
        paragraphs += [
            f"{verdict.upper()} {result.name}\n{indent(lesson(result), '  ')}"
            for result in results
            if result.verdict is verdict and not _is_known_failure(result)
        ]
    if has_new_failure(results):
        paragraphs.append(_wrapped(advice))
    for verdict, news in (
        (Verdict.FAIL, "Known to fail"),
        (Verdict.PASS, "Known to fail, but passing"),
    ):
        if known := [r.name for r in results if r.known and r.verdict is verdict]:
            paragraphs.append(_wrapped(f"{news}: {', '.join(known)}", "", "  "))
    counts = Counter(result.verdict for result in results)
    totals = ", ".join(f"{counts[verdict]} {verdict}" for verdict in Verdict)
    return "\n\n".join([*paragraphs, f"{len(results)} check{'s' * (len(results) != 1)}: {totals}"])


def as_json(results: Sequence[Result]) -> str:
    found: dict[str, object] = {"checks": [{key: getattr(r, key) for key in KEYS} for r in results]}
    if known := [result.name for result in results if _is_known_failure(result)]:
        found["known_failures"] = known
    return json.dumps(found, indent=2)


def as_junit(results: Sequence[Result], subject: str) -> bytes:
    """JUnit has no warnings, so a warning is a pass with output. A known failure is a skip."""
    results = [
        evolve(r, verdict=Verdict.SKIP, got=f"known to fail: {r.got}")
        if _is_known_failure(r)
        else r
        for r in results
    ]
    counts = Counter(result.verdict for result in results)
    root = Element("testsuites")
    totals = {"failures": str(counts[Verdict.FAIL]), "skipped": str(counts[Verdict.SKIP])}
    suite = SubElement(root, "testsuite", totals, name=subject, tests=str(len(results)), errors="0")
    for result in results:
        case = SubElement(suite, "testcase", classname=_section(result), name=result.name)
        case.set("time", f"{result.seconds:.2f}")
        if result.verdict is Verdict.FAIL:
            SubElement(case, "failure", message=result.got).text = lesson(result)
        elif result.verdict is Verdict.SKIP:
            SubElement(case, "skipped", message=result.got)
        elif result.verdict is Verdict.WARN:
            SubElement(case, "system-out").text = lesson(result)
    xml: bytes = tostring(root, encoding="utf-8", xml_declaration=True)
    return xml + b"\n"


def _is_known_failure(result: Result) -> bool:
    return result.known and result.verdict is Verdict.FAIL


def _overview(results: Sequence[Result]) -> Iterator[str]:
    for section, group in groupby(results, key=_section):
        counts = Counter(result.verdict for result in group)
        verdicts = ", ".join(f"{counts[each]} {each}" for each in Verdict if counts[each])
        yield f"{section:<11} {verdicts}"


def lesson(result: Result) -> str:
    fields = {"rule:": result.rule, "expected:": result.expected, "got:": result.got}
    lines = [_wrapped(text, f"{label:<10}", " " * 10) for label, text in fields.items()]
    if result.verdict is Verdict.FAIL and result.transcript:
        lines.append(indent(result.transcript, "  "))
    return "\n".join(lines)


def _wrapped(text: str, first: str = "", rest: str = "") -> str:
    return fill(
        text, WIDTH - 2, initial_indent=first, subsequent_indent=rest, break_on_hyphens=False
    )


def _section(result: Result) -> str:
    return result.name.partition(".")[0]
