"""A sweep as JUnit XML: a suite for each page, and a test for each state."""

from xml.etree.ElementTree import Element, SubElement, indent, tostring

from z1py.contract.sweep import Swept
from z1py.contract.sweep_results import StateResult
from z1py.contract.sweep_text import sentence_about
from z1py.contract.text import xml_text
from z1py.core.findings.baseline import Standing


def sweep_junit(swept: Swept, standing: Standing) -> bytes:
    root, suites = (
        Element("testsuites", name="z1 sweep", time=f"{swept.seconds:.3f}"),
        dict[str, Element](),
    )
    new = {each.id for each in standing.new}
    tried = {(each.page, each.request) for each in swept.results}

    def case(page: str, name: str) -> Element:
        if page not in suites:
            suites[page] = SubElement(root, "testsuite", name=xml_text(page))
        return SubElement(suites[page], "testcase", classname=xml_text(page), name=xml_text(name))

    for result in swept.results:
        name = ", ".join(filter(None, (f"{result.request}: {result.state}", result.after)))
        _add_outcome(case(result.page, name), result, is_new=result.id in new)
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


def _add_outcome(case: Element, result: StateResult, *, is_new: bool) -> None:
    if result.source:
        file, _, line = result.source.rpartition(":")
        case.attrib |= {"file": xml_text(file), "line": xml_text(line)}
    if is_new:
        message = xml_text(sentence_about(result))
        failure = SubElement(case, "failure", type=result.verdict, message=message)
        lines = (result.place, result.remedy, f"Repeat it: z1 sweep --only {result.id}")
        failure.text = xml_text("\n".join(filter(None, lines)))
    elif result.is_finding:
        SubElement(case, "skipped", message=f"{result.verdict}, which the baseline accepts")
    elif result.verdict != "ok":
        SubElement(case, "skipped", message=xml_text(f"{result.verdict}: {result.summary}"))
