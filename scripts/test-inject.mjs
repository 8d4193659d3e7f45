// Runs the unit tests of the browser code in Node. Older versions of it cannot read TypeScript.
import { spawnSync } from "node:child_process";
import { rmSync } from "node:fs";
import { build } from "esbuild";

const outdir = "node_modules/.cache/inject-tests";
rmSync(outdir, { recursive: true, force: true });
const { metafile } = await build({
  entryPoints: ["tests/inject/**/*.test.ts"],
  inject: ["tests/inject/window.ts"],
  outdir,
  outExtension: { ".js": ".mjs" },
  bundle: true,
  platform: "node",
  format: "esm",
  packages: "external",
  sourcemap: "inline",
  metafile: true,
});
const options = ["--enable-source-maps", "--test", "--test-reporter=dot"];
const tests = Object.keys(metafile.outputs);
process.exit(spawnSync(process.execPath, [...options, ...tests], { stdio: "inherit" }).status ?? 1);
