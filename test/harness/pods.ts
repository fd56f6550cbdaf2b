import { readFileSync, writeFileSync } from 'node:fs';
import type { TestContext } from 'vitest';
import { parse, stringify } from 'yaml';
import { Explorer } from '../../src/app/explorer';
import type { ObjectRef } from '../../src/core/model/ref';
import type { ForwardView, ShellRequest } from '../../src/protocol/pods';
import { startTinyproxy, tokenKubeconfig, type Route } from './lab/routes';
import { waitFor } from './lab/wait';
import { IMAGE } from './manifests';
import { soundNginx } from './routes';
import type { Stage } from './scenarios/support/stage';

export const WAYS = ['directly', 'through nginx', 'through an HTTP proxy'] as const;

export interface Access {
  way?: (typeof WAYS)[number];
  route?: Route;
  resources?: string[];
  verbs?: string[];
}

/** For a user who may do anything in the namespace, unless that is narrowed. */
export async function kubeconfigBy({ lab, namespace }: Stage, { onTestFinished }: TestContext, access: Access = {}) {
  const { way, resources = ['*'], verbs = ['*'] } = access;
  const route = way === 'through nginx' ? await soundNginx(lab) : access.route;
  const proxy = way === 'through an HTTP proxy' ? await startTinyproxy(lab) : undefined;
  onTestFinished(async () => {
    await Promise.all([route?.stop(), proxy?.stop()]);
  });
  const file = await tokenKubeconfig(lab, { namespace, routes: { lab: route?.url ?? lab.server }, resources, verbs });
  const config = parse(readFileSync(file, 'utf8'));
  config.clusters[0].cluster['proxy-url'] = proxy?.url;
  writeFileSync(file, stringify(config));
  return file;
}

/** The actions in pods, driven as the editor drives them. */
export async function openPods(stage: Stage, context: TestContext, access?: Access) {
  const { namespace } = stage;
  const logged: string[] = [];
  const screens = new Map<string, { text: string; waits: number; end?: { code?: number; next?: string } }>();
  const state = { forwards: [] as ForwardView[], isDrawing: true };
  const explorer = new Explorer((event) => {
    if (event.type === 'changed') logged.push(event.line.replace(/^.*?\): /, ''));
    if (event.type === 'forwards') state.forwards = event.forwards;
    if (event.type === 'terminal-ended') screens.get(event.id)!.end = { code: event.code, next: event.next };
    if (event.type !== 'terminal-output') return;
    const screen = screens.get(event.id)!;
    screen.text += event.text;
    screen.waits += Number(event.waits);
    if (event.waits && state.isDrawing) setImmediate(() => terminals.resumeTerminal(event.id));
  });
  const { terminals, forwards } = explorer.pods;
  const spec = {
    type: 'cluster' as const,
    kubeconfig: await kubeconfigBy(stage, context, access),
    namespaces: [namespace],
  };
  context.onTestFinished(() => explorer.pods.leavePods().then(() => explorer.close()));
  await explorer.open(spec);
  await explorer.namespaces();
  const ref = (target: string): ObjectRef => ({ kind: target.split('/')[0], namespace, name: target.split('/')[1] });

  async function plan(target: string, mode: ShellRequest['mode'] = 'shell', readOnly: string[] = [], image = IMAGE) {
    const [{ pod, container }] = await terminals.containersOf(ref(target));
    return terminals.planShell({ pod, container, mode, image }, readOnly);
  }

  function open({ id }: { id: string }) {
    const screen = screens.set(id, { text: '', waits: 0 }).get(id)!;
    terminals.openTerminal(id, { columns: 100, rows: 30 }, []);
    const until = <T>(what: string, find: () => T) =>
      waitFor(what, find, { intervalMs: 100 }).catch((error: Error) => {
        throw new Error(`${error.message}\n${screen.text.slice(-1500)}`);
      });
    const shows = (pattern: RegExp) => until(`${pattern}`, () => pattern.exec(screen.text));
    return {
      id,
      screen,
      shows,
      /** After the first prompt, since a shell that starts drops what was typed. */
      type: (text: string) => shows(/[#$] /).then(() => terminals.writeToTerminal(id, text)),
      ended: () => until('the end of the shell', () => screen.end),
    };
  }

  return { explorer, spec, terminals, forwards, logged, state, ref, plan, open };
}
