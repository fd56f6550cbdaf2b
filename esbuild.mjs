// Writes dist/. With --dev, the bundles are left readable and have source maps.
import { mkdirSync, readdirSync, readFileSync, renameSync, rmSync, writeFileSync } from 'node:fs';
import { basename } from 'node:path';
import { build } from 'esbuild';

const { version } = JSON.parse(readFileSync('package.json', 'utf8'));
// Names stay, for stack traces. `keepNames` would pay for that each time that a closure is made.
const finish = process.argv.includes('--dev') ? { sourcemap: true } : { minifySyntax: true, minifyWhitespace: true };
const common = { bundle: true, outdir: 'dist', write: false, metafile: true, logLevel: 'warning', ...finish };
const define = {
  WATCHGLASS_LITERALS: JSON.stringify(await literalsOfPatterns()),
  WATCHGLASS_VERSION: JSON.stringify(version),
};
const node = { ...common, platform: 'node', target: 'node20' };
/** The programs that share the engine. Each `import()` in them starts a chunk, which loads only when it is reached. */
const PROGRAMS = { cli: 'src/cli/main.ts', worker: 'src/worker/main.ts', login: 'src/worker/login.ts' };

/** Loads the rules, and works out each pattern's literals once, so that no run has to. */
async function literalsOfPatterns() {
  const contents = `import './engine/explain';
    import { literalsOf } from './patterns/literals';
    import { allPatterns } from './patterns/message-pattern';
    export default JSON.stringify(allPatterns().map((pattern) => [pattern.source, literalsOf(pattern)]));`;
  const stdin = { contents, resolveDir: 'src/core' };
  const { outputFiles } = await build({ stdin, bundle: true, format: 'esm', write: false, logLevel: 'warning' });
  return (await import(`data:text/javascript;base64,${Buffer.from(outputFiles[0].contents).toString('base64')}`))
    .default;
}

/** As a plain external, the whole API would be required and copied once for each file, during activation. */
const vscodeOnce = {
  name: 'vscode-once',
  setup(bundler) {
    bundler.onResolve({ filter: /^vscode$/ }, ({ path, namespace }) =>
      namespace === 'once' ? { path, external: true } : { path, namespace: 'once' },
    );
    bundler.onLoad({ filter: /./, namespace: 'once' }, () => ({ contents: "export * from 'vscode';" }));
  },
};

/** The licence of each package that has code in a bundle. */
function noticesFor(bundles) {
  const files = bundles.flatMap(({ metafile }) => Object.keys(metafile.inputs));
  const folders = new Set(files.flatMap((file) => /^.*node_modules\/(?:@[^/]+\/)?[^/]+/.exec(file) ?? []));
  return `Watchglass includes these packages.\n\n${[...folders].map(noticeOf).sort().join('\n\n')}\n`;
}

function noticeOf(folder) {
  const read = (file) => readFileSync(`${folder}/${file}`, 'utf8').trim();
  const { name, version, license } = JSON.parse(read('package.json'));
  const texts = readdirSync(folder)
    .filter((file) => /^licen[cs]e/i.test(file))
    .map(read);
  const text = texts.join('\n\n') || read('README.md').split(/^#+ Licen[cs]e\s+/m)[1];
  if (!text) throw new Error(`${name} is bundled, and states no licence.`);
  return `== ${name} ${version} (${license})\n\n${text}`;
}

/** In one step, so that a program that starts during a build never reads half a file. */
function replaceFile(path, contents) {
  const partial = `${path}.${process.pid}`;
  writeFileSync(partial, contents);
  renameSync(partial, path);
}

/** The outputs that one of these programs can load. */
function chunksOf({ outputs }, ...programs) {
  const reached = new Set(Object.keys(outputs).filter((path) => programs.includes(outputs[path].entryPoint)));
  for (const path of reached) for (const each of outputs[path].imports) if (!each.external) reached.add(each.path);
  return reached;
}

/** Starts each chunk's name with who loads it (cli, ext or all), which .npmignore and .vscodeignore go by. */
function chunkLabeller(metafile) {
  const ofCli = chunksOf(metafile, PROGRAMS.cli);
  const ofExtension = chunksOf(metafile, PROGRAMS.worker, PROGRAMS.login);
  return (text) =>
    text.replace(/\bany-([\w.-]+-[A-Z\d]{8}\.mjs)/g, (name, rest) => {
      const path = `dist/chunks/${name}`;
      return `${ofCli.has(path) ? (ofExtension.has(path) ? 'all' : 'cli') : 'ext'}-${rest}`;
    });
}

function writePrograms({ outputFiles, metafile }) {
  const label = chunkLabeller(metafile);
  const chunks = new Map(outputFiles.map(({ path, text }) => [label(basename(path)), label(text)]));
  for (const [name, text] of chunks) replaceFile(`dist/chunks/${name}`, text);
  for (const [program, source] of Object.entries(PROGRAMS)) {
    const [main] = Object.entries(metafile.outputs).find(([, { entryPoint }]) => entryPoint === source);
    // The package is CommonJS, as VS Code needs, and esbuild splits only ES modules.
    replaceFile(`dist/${program}.js`, `#!/usr/bin/env node\nimport('./chunks/${label(basename(main))}');\n`);
  }
  for (const name of readdirSync('dist/chunks'))
    if (/\.(?:mjs|map)$/.test(name) && !chunks.has(name)) rmSync(`dist/chunks/${name}`, { force: true });
}

const [programs, ...bundles] = await Promise.all([
  build({
    ...node,
    entryPoints: PROGRAMS,
    format: 'esm',
    splitting: true,
    outdir: 'dist/chunks',
    entryNames: 'any-[name]-[hash]',
    chunkNames: 'any-[name]-[hash]',
    outExtension: { '.js': '.mjs' },
    // For the CommonJS packages in a chunk. Such a package, when it is loaded by `import()`, has only its `default`.
    banner: {
      js: "import { createRequire as requireAt } from 'node:module'; const require = requireAt(import.meta.url);",
    },
    define,
  }),
  build({ ...node, entryPoints: { extension: 'src/extension/main.ts' }, format: 'cjs', plugins: [vscodeOnce] }),
  build({
    ...common,
    entryPoints: [
      { in: 'src/webview/main.tsx', out: 'webview' },
      { in: 'media/panel.css', out: 'webview' },
    ],
    format: 'iife',
    target: 'chrome120',
    loader: { '.ttf': 'file' },
    assetNames: '[name]',
  }),
]);
mkdirSync('dist/chunks', { recursive: true });
writePrograms(programs);
for (const { path, contents } of bundles.flatMap(({ outputFiles }) => outputFiles)) replaceFile(path, contents);
replaceFile('dist/third-party-notices.txt', noticesFor([programs, ...bundles]));
