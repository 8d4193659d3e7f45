"""The floating panel, as its user finds things in it."""

from playwright.sync_api import expect

from tests.harness.apps import ROOT

PATIENCE_MS = 60_000


def serious_problems(page, within="z1-panel"):
    """What axe-core finds."""
    if not page.evaluate("'axe' in window"):
        page.evaluate((ROOT / "node_modules" / "axe-core" / "axe.min.js").read_text())
    found = page.evaluate("within => axe.run(within).then((all) => all.violations)", within)
    serious = [each for each in found if each["impact"] in ("serious", "critical")]
    return [(each["id"], [node["html"] for node in each["nodes"]]) for each in serious]


class Panel:
    def __init__(self, page):
        self.page = page
        self.root = page.locator("z1-panel")
        self.launcher = self.root.get_by_title("Open the Z1 panel")
        self.window = self.root.get_by_role("region", name="Z1 panel")
        self.rows = self.root.locator("tbody tr")

    def open(self, tab="Network"):
        """The hub remembers the layout, so an earlier test may have left the panel open."""
        self.launcher.or_(self.window).wait_for(timeout=PATIENCE_MS)
        if self.launcher.is_visible():
            self.launcher.click()
        self.root.get_by_role("tab", name=tab).click()
        return self

    def button(self, name):
        return self.root.get_by_role("button", name=name, exact=True)

    def field(self, label):
        return self.root.get_by_label(label)

    def shows(self, text):
        expect(self.root.locator(".layer")).to_contain_text(text, timeout=PATIENCE_MS)

    def has_rows(self, count):
        expect(self.rows).to_have_count(count, timeout=PATIENCE_MS)
