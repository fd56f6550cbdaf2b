// `npm run bench -- text`: `watchglass explain` on a paste beside Node's own start, on large logs beside ripgrep, and on
// input that it must turn away.
import { spawnSync } from 'node:child_process';
import { randomBytes } from 'node:crypto';
import { appendFileSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { literalsOf } from '../../src/core/patterns/literals';
import { allPatterns, MAX_MESSAGE_LENGTH } from '../../src/core/patterns/message-pattern';
import '../../src/core/rules/registry';
import { checkout } from '../harness/lab/system/paths';
import { run } from '../harness/lab/system/run';
import { install, programPath } from '../harness/lab/tools/install';
import { ripgrep } from '../harness/lab/tools/packages';
import { QUOTA_REFUSAL, routineLog } from '../harness/logs';
import { writeSampleLog } from './sample-log';

const MB = 1_000_000;
const RUNS = 3;
const MAX_TIMES_PEER = 8;
const PASTE_RUNS = 21;
const MAX_TIMES_NODE = 2;
const CLI = join(checkout, 'dist/cli.js');
const PEAK_MEMORY = `data:text/javascript,process.on('exit',()=>console.error('peak',process.resourceUsage().maxRSS))`;

function timed(program: string, args: string[]) {
  // Node 20 reads those certificates at every start, which would make it a slower peer.
  const env = { ...process.env, NODE_EXTRA_CA_CERTS: undefined };
  const start = performance.now();
  const { stdout, stderr, status } = spawnSync(program, args, { env, encoding: 'utf8', maxBuffer: 64 * MB });
  const mebibytes = Number(/peak (\d+)/.exec(stderr)?.[1]) / 1024;
  return { seconds: (performance.now() - start) / 1000, mebibytes, status, said: stdout + stderr };
}

const explain = (file: string) => timed(process.execPath, ['--import', PEAK_MEMORY, CLI, 'explain', file]);
const median = <T extends { seconds: number }>(runs: T[]) =>
  runs.sort((a, b) => a.seconds - b.seconds)[runs.length >> 1];

/** Each sign against its own phrases, repeated, and followed by runs of what its quantifiers take. */
function slowestSigns() {
  const cost = (pattern: RegExp, text: string, runs: number) => {
    const start = performance.now();
    for (let run = 0; run < runs; run++) pattern.test(text);
    return (performance.now() - start) / runs;
  };
  const fill = (unit: string) => unit.repeat(MAX_MESSAGE_LENGTH).slice(0, MAX_MESSAGE_LENGTH);
  const plain = cost(/\w{3}!/, fill('ab '), 2000);
  const fillers = ['a', '1', ' ', '"', 'a.', 'a/', ': ', 'a-'];
  return allPatterns()
    .map((pattern) => {
      const cases = literalsOf(pattern).flatMap((cue) => {
        const spelled =
          new RegExp(cue.replace(/\W/g, '\\\\?\\$&'), 'i').exec(pattern.source)?.[0].replaceAll('\\', '') ?? cue;
        return [fill(`${spelled} `), ...fillers.map((filler) => (spelled + fill(filler)).slice(0, MAX_MESSAGE_LENGTH))];
      });
      const slowest = cases
        .map((text) => ({ text, first: cost(pattern, text, 1) }))
        .sort((a, b) => b.first - a.first)
        .slice(0, 3);
      const milliseconds = Math.max(
        ...slowest.map(({ text }) => Math.min(cost(pattern, text, 1), cost(pattern, text, 1))),
      );
      return { source: pattern.source, milliseconds, times: milliseconds / plain };
    })
    .sort((a, b) => b.times - a.times);
}

export async function benchText(): Promise<number> {
  await Promise.all([install([ripgrep]), run(process.execPath, ['esbuild.mjs'], { cwd: checkout })]);
  const folder = mkdtempSync(join(tmpdir(), 'watchglass-bench-'));
  const file = (name: string, content?: string | Buffer) => {
    if (content) writeFileSync(join(folder, name), content);
    return join(folder, name);
  };
  const results: boolean[] = [];
  const report = (isMet: boolean, text: string) => {
    results.push(isMet);
    console.log(`${isMet ? 'met   ' : 'MISSED'} ${text}`);
  };
  try {
    const paste = file('paste.txt', `${routineLog(2000)}${QUOTA_REFUSAL}\n`);
    const starts = Array.from({ length: PASTE_RUNS }, () => [
      timed(process.execPath, ['-e', '0']),
      timed(process.execPath, [CLI, 'explain', paste]),
    ]);
    const [node, small] = [0, 1].map((side) => median(starts.map((pair) => pair[side])));
    report(
      small.seconds <= MAX_TIMES_NODE * node.seconds && small.said.includes('admission.quota'),
      `A 2 KB paste: ${small.seconds.toFixed(3)} s, ${(small.seconds / node.seconds).toFixed(1)} times the ${node.seconds.toFixed(3)} s of node -e 0 (at most ${MAX_TIMES_NODE})`,
    );

    writeSampleLog(file('100.log'), 100 * MB);
    const cues = [...new Set(allPatterns().flatMap(literalsOf))].filter(({ length }) => length >= 10);
    const phrases = Array.from({ length: 150 }, (_, index) => cues[Math.floor((index * cues.length) / 150)]);
    const search = ['-c', '-F', '-f', file('phrases', phrases.join('\n'))];
    const besidePeer = (name: string, log: string, cause: string) => {
      const pairs = Array.from({ length: RUNS }, () => [
        timed(programPath(ripgrep, 'rg'), [...search, log]),
        explain(log),
      ]);
      const [peer, ours] = [0, 1].map((side) => median(pairs.map((pair) => pair[side])));
      const ratio = ours.seconds / peer.seconds;
      report(
        ratio <= MAX_TIMES_PEER && ours.said.includes(cause),
        `${name}: ${ours.seconds.toFixed(2)} s, ${ratio.toFixed(1)} times rg's ${peer.seconds.toFixed(2)} s (at most ${MAX_TIMES_PEER})`,
      );
      report(ours.mebibytes <= 256, `${name}: ${ours.mebibytes.toFixed(0)} MiB (at most 256)`);
      return ours;
    };
    const ours = besidePeer('100 MB', file('100.log'), 'api.forbidden');
    besidePeer(
      '100 MB of routine lines and one fault',
      file('routine.log', `${routineLog(100 * MB)}${QUOTA_REFUSAL}\n`),
      'admission.quota',
    );

    const once = readFileSync(file('100.log'));
    for (let copy = 0; copy < 10; copy++) appendFileSync(file('1000.log'), once);
    const large = explain(file('1000.log'));
    report(
      large.seconds <= 10 * ours.seconds,
      `1000 MB: ${(large.seconds / ours.seconds).toFixed(1)} times the time (at most 10)`,
    );
    report(
      large.mebibytes <= 1.1 * ours.mebibytes,
      `1000 MB: ${large.mebibytes.toFixed(0)} MiB (no more, give or take a tenth)`,
    );

    const [worst] = slowestSigns();
    report(
      worst.times <= 1000,
      `The slowest pattern, on ${MAX_MESSAGE_LENGTH} characters made to slow it, takes ${worst.milliseconds.toFixed(1)} ms, ${worst.times.toFixed(0)} times a plain scan of them (at most 1000): ${worst.source.slice(0, 60)}`,
    );

    const nested = Array.from({ length: 3000 }, (_, depth) => `${' '.repeat(depth)}spec:`).join('\n');
    const refusals = [
      ['50 MB of binary data', randomBytes(50 * MB), /binary data/],
      ['one line of 50 MB', 'no such line '.repeat((50 * MB) / 13), /longer than/],
      ['YAML 3000 levels deep', `apiVersion: v1\nkind: Pod\n${nested}\n`, /levels deep/],
    ] as const;
    for (const [name, content, message] of refusals) {
      const { seconds, said } = explain(file('odd', content));
      report(
        message.test(said) && seconds < ours.seconds,
        `${name}: says so in ${seconds.toFixed(2)} s (sooner than the 100 MB log)`,
      );
    }
  } finally {
    rmSync(folder, { recursive: true });
  }
  return results.every(Boolean) ? 0 : 1;
}
