import type { JSX } from 'preact';
import type { Health } from '../core/model/health';
import { byPath, HOP_LABELS, testedWords, type Hop } from '../core/model/hop';
import type { TraceView } from '../protocol/pods';
import { Chains } from './chain';
import { Fix, OtherFixes } from './fix';
import { Gaps } from './gaps';
import { Headline } from './headline';
import { send } from './host';
import { Icon, StateIcon } from './icon';

const STATES: Record<Hop['state'], Health> = {
  ok: 'healthy',
  failed: 'error',
  affected: 'warning',
  untested: 'unknown',
};

export function Trace({ view }: { view: TraceView }): JSX.Element {
  const { source, title, health, verdict, hops, chains, gaps } = view;
  const [first, ...others] = view.fixes;
  return (
    <main>
      <header>
        <span class="place">
          {source} <Icon name="chevron-right" /> {title}
        </span>
        <span class="buttons">
          <button class="link" onClick={() => send({ type: 'traceAgain', asksFrom: false })}>
            <Icon name="refresh" /> Trace again
          </button>
          <button class="link" onClick={() => send({ type: 'traceAgain', asksFrom: true })}>
            <Icon name="type-hierarchy-sub" /> Trace from a pod…
          </button>
        </span>
      </header>
      <Headline health={health} text={verdict} />
      {first && <Fix fix={first} first />}
      {byPath(hops).map(([path, own]) => (
        <section key={path}>
          <h2>The way to {path}</h2>
          <ol class="chain hops">
            {own.map((hop, index) => (
              <li key={index} class={hop.state}>
                <StateIcon state={STATES[hop.state]} />
                <div>
                  <p class="meta">
                    <strong>{HOP_LABELS[hop.type]}</strong>
                    <span class="quoted">{hop.name}</span>
                    <span>{testedWords(hop)}</span>
                  </p>
                  <p>
                    {hop.detail}
                    {hop.state === 'affected' && <span class="muted"> (an effect of the hop that fails)</span>}
                  </p>
                </div>
              </li>
            ))}
          </ol>
        </section>
      ))}
      <Chains chains={chains} verdict={verdict} />
      <OtherFixes fixes={others} />
      <Gaps title="What was not read or tested" gaps={gaps} />
    </main>
  );
}
