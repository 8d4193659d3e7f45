"""A sweep as JUnit XML: a suite for each page, and a test for each state."""

from xml.etree.ElementTree import Element, SubElement, indent, tostring

from z1py.contract.sweep import Swept
from z1py.contract.sweep_results import Problem, Severity, StateResult
from z1py.contract.sweep_text import sentence_about
from z1py.contract.text import xml_text
from z1py.core.findings.baseline import Standing


def sweep_junit(swept: Swept, standing: Standing, fail_on: Severity = "minor") -> bytes:
    root, suites = (
        Element("testsuites", name="z1 sweep", time=f"{swept.seconds:.3f}"),
        dict[str, Element](),
    )
    failing = {each.id: each for each in standing.new if each.is_at_least(fail_on)}
    tried = {(each.page, each.request) for each in swept.results}

    def case(page: str, name: str) -> Element:
        if page not in suites:
            suites[page] = SubElement(root, "testsuite", name=xml_text(page))
        return SubElement(suites[page], "testcase", classname=xml_text(page), name=xml_text(name))

    for result in swept.results:
        name = ", ".join(filter(None, (f"{result.request}: {result.state}", result.after)))
        _add_outcome(
            case(result.page, name),
            result,
            failing.get(result.problem or "") if result.id in standing.new_findings else None,
        )
    for entry in swept.coverage:
        name = entry.name or ("its data" if entry.kind == "data" else "the page")
        is_left = entry.status == "gap" or (entry.status, entry.kind) == ("excluded", "page")
        has_states = entry.kind == "request" and (entry.page, entry.name) in tried
        if is_left and (entry.hindrance or not has_states):
            outcome, said = "error" if entry.hindrance else "skipped", (entry.reason, entry.remedy)
            message = xml_text(". ".join(filter(None, said)))
            SubElement(case(entry.page, name), outcome, message=message)
    for lost in standing.lost:
        test = case(lost.judged.page, f"{lost.judged.request or 'the page'}: still judged")
        SubElement(test, "failure", type="no_longer_judged", message=xml_text(lost.reason))
    if swept.unfinished:
        SubElement(case(swept.url, "the whole sweep"), "error", message=xml_text(swept.unfinished))
    totals = {"tests": "testcase", "failures": "failure", "errors": "error", "skipped": "skipped"}
    for element in (root, *suites.values()):
        element.attrib |= {name: str(len([*element.iter(tag)])) for name, tag in totals.items()}
    indent(root)
    return bytes(tostring(root, "utf-8", xml_declaration=True)) + b"\n"


def _add_outcome(case: Element, result: StateResult, failing: Problem | None) -> None:
    if place := result.fix_at or result.source:
        file, _, line = place.rpartition(":")
        case.attrib |= {"file": xml_text(file), "line": xml_text(line)}
    if failing:
        message = xml_text(f"{failing.severity}: {failing.title} [{failing.id}]")
        failure = SubElement(case, "failure", type=result.verdict, message=message)
        place = result.fix_at and f"Fix at {result.fix_at}"
        lines = (
            sentence_about(result),
            place,
            failing.remedy,
            f"Repeat it: z1 sweep --only {failing.id}",
        )
        failure.text = xml_text("\n".join(filter(None, lines)))
    elif result.is_finding:
        SubElement(case, "skipped", message=f"{result.verdict}, which is accepted")
    elif result.verdict != "ok":
        SubElement(case, "skipped", message=xml_text(f"{result.verdict}: {result.summary}"))
