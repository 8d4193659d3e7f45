"""Every planted fault is found, and no correct variant raises an alarm: from saved evidence."""

import gzip

import pytest
from click.testing import CliRunner

from tests.harness.verdicts import CASES, STATES, evidence_of
from z1py.cli.judge import command
from z1py.contract.errors import Z1Error
from z1py.sweep.evidence.saving import read_evidence
from z1py.sweep.judging.verdicts import judge


@pytest.mark.parametrize("case", CASES)
def test_each_state_gets_its_verdict(case):
    requests = list(read_evidence(evidence_of(case)))

    assert len(requests) == (2 if case == "correct/Dependent" else 1)
    for saved in requests:
        verdicts = {state: judge(saved.evidence, state).verdict for state in saved.states}
        right = dict.fromkeys([*STATES, *verdicts], "ok") | CASES[case]
        assert dict.fromkeys(STATES, "skipped") | verdicts == right


def test_the_command_prints_each_verdict_and_fails_on_a_finding():
    faulty, correct = (
        CliRunner().invoke(command, [str(evidence_of(case))])
        for case in ("faulty/ForeverText", "correct/Plain")
    )

    assert (faulty.exit_code, correct.exit_code) == (1, 0)
    assert faulty.output.splitlines()[0] == "/faulty/ForeverText  GET /api/users"
    assert "  error: stuck  still looks like loading" in faulty.output


@pytest.mark.parametrize(
    "content",
    [
        b"",
        b"{}",
        gzip.compress(b'{"version": 2}\n'),
        evidence_of("correct/Plain").read_bytes()[:-20],
    ],
    ids=["empty", "no gzip", "a later version", "cut off"],
)
def test_a_file_that_is_no_whole_evidence_is_refused(tmp_path, content):
    (tmp_path / "file").write_bytes(content)

    with pytest.raises(Z1Error, match="no whole file of evidence"):
        list(read_evidence(tmp_path / "file"))
