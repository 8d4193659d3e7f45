import { existsSync } from "node:fs";
import { setTimeout as sleep } from "node:timers/promises";
import { Suspense } from "react";

export const dynamic = "force-dynamic";

// The test decides when the rest of the page is ready.
async function Report() {
  while (!existsSync("report-is-ready")) await sleep(50);
  return <p id="report">The report</p>;
}

export default function Stream() {
  return (
    <Suspense fallback={<p id="fallback">Loading</p>}>
      <Report />
    </Suspense>
  );
}
