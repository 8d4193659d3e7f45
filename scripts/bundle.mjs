// Bundles the browser code into z1py/static/: the always-loaded agent, the parts that load on
// demand, the scripts of a sweep's lanes, the preload of the app's server, and the pages in ui/.
import { existsSync, mkdirSync, readdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { build } from "esbuild";
import { minify } from "terser";

const OUT = "z1py/static";
const shared = {
  bundle: true,
  minify: true,
  format: "iife",
  target: "es2022",
  charset: "ascii", // The page's own encoding decides how the agent's bytes are read.
  legalComments: "none",
  metafile: true,
  loader: { ".css": "text" },
  logLevel: "warning",
};

/** For a package that has no licence file, and states its terms atop each source. */
function headerNotices(folder, inputs) {
  const headers = inputs
    .filter((path) => path.startsWith(`${folder}/`))
    .map((path) => readFileSync(path, "utf8").match(/^\/\/ Copyright.*\n(\/\/.*\n)*/)?.[0]);
  return [...new Set(headers.filter(Boolean))].join("\n");
}

function licenceNotices(results) {
  const inputs = results.flatMap((result) => Object.keys(result.metafile.inputs));
  const folders = inputs.map((path) => path.match(/^.*node_modules\/(@[^/]+\/)?[^/]+/)?.[0]);
  return [...new Set(folders.filter(Boolean))].sort().map((folder) => {
    const manifest = JSON.parse(readFileSync(`${folder}/package.json`, "utf8"));
    const { name, version, license, author } = manifest;
    const file = readdirSync(folder).find((entry) => /^licen[cs]e/i.test(entry));
    const credit = `By ${author?.name ?? author ?? "its authors"}. The package has no licence file.\n`;
    const text = file
      ? readFileSync(`${folder}/${file}`, "utf8")
      : headerNotices(folder, inputs) || credit;
    return `${name} ${version} (${license})\n\n${text}`;
  });
}

/** Every page loads the agent, and terser takes a little more off than esbuild does. */
async function shrink(file) {
  const options = {
    ecma: 2020,
    compress: { passes: 3, hoist_funs: true },
    format: { ascii_only: true },
  };
  const { code } = await minify(readFileSync(file, "utf8"), options);
  // It picks short names by how often each letter occurs, so a second round compresses better.
  writeFileSync(file, (await minify(code, options)).code);
}

rmSync(OUT, { recursive: true, force: true });
mkdirSync(OUT, { recursive: true });
const results = await Promise.all([
  build({ ...shared, entryPoints: ["inject/agent.ts"], outdir: OUT }),
  build({
    ...shared,
    entryPoints: ["inject/lane/watch.ts", "inject/lane/reset.ts"],
    outdir: `${OUT}/lane`,
    external: ["timers", "timers/promises", "perf_hooks", "util"], // The clock's, for Node.
  }),
  build({
    ...shared,
    entryPoints: ["inject/parts/*.ts"],
    outdir: `${OUT}/parts`,
    globalName: "part",
    supported: { "template-literal": false }, // What goes before a worker's script is one line.
  }),
  build({
    ...shared,
    entryPoints: ["server/preload.ts", "server/link.ts"],
    outdir: `${OUT}/server`,
    outExtension: { ".js": ".cjs" },
    platform: "node",
    format: "cjs",
    external: ["bufferutil", "utf-8-validate"],
  }),
  ...readdirSync("ui")
    .filter((name) => existsSync(`ui/${name}/entries`))
    .map((name) =>
      build({
        ...shared,
        entryPoints: [`ui/${name}/entries/*`],
        outdir: `${OUT}/${name}`,
        tsconfig: `ui/${name}/tsconfig.json`,
        loader: { ".html": "copy", ".svg": "dataurl" },
      }),
    ),
]);
await shrink(`${OUT}/agent.js`);
writeFileSync(`${OUT}/LICENSES.txt`, licenceNotices(results).join(`\n${"-".repeat(72)}\n`));
