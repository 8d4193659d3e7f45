from pathlib import Path

from tests.harness.chromium import open_tab
from tests.harness.waiting import until


def test_an_error_that_the_agent_keeps_from_the_app_is_in_the_log_that_status_names(browser, z1):
    page = open_tab(browser, z1)
    log = Path(z1.value("status")["debug_log"])

    status = page.evaluate("""async () => {
      console.log("an ordinary line");
      Headers.prototype.get = () => { throw Error("broken with token=s3cretvalue") };
      return (await fetch("/")).status;
    }""")

    assert status == 200
    until(lambda: "Error: broken with token=[redacted]" in log.read_text())
    assert f"debug log {log}" in z1.text("status")
    assert "reading 'stack'" not in log.read_text()
    until(lambda: z1.value("console")["entries"])
    assert [each["text"] for each in z1.value("console")["entries"]] == ["an ordinary line"]
