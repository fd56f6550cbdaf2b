import type { JSX } from 'preact';
import type { EvidenceView, FindingView } from '../protocol/panel';
import { send } from './host';
import { StateIcon } from './icon';

/** From the root cause down to the last symptom. */
export function Chain({ chain, verdict }: { chain: FindingView[]; verdict: string }): JSX.Element {
  return (
    <ol class="chain">
      {chain.map((finding, index) => (
        <li key={finding.id}>
          <StateIcon state={finding.severity} />
          <div>
            <p class="meta">
              <strong>{index > 0 ? 'Leads to' : finding.cause === 'rollout.stalled' ? 'Symptom' : 'Root cause'}</strong>
              <span class="cause">{finding.cause}</span>
              <span>{[finding.certainty, finding.where].filter(Boolean).join(' · ')}</span>
            </p>
            {finding.summary !== verdict && <h3>{finding.summary}</h3>}
            <ul class="evidence">
              {finding.evidence.map((evidence) => (
                <Evidence key={evidence.id} evidence={evidence} />
              ))}
            </ul>
            {finding.toSettle && <p class="muted">To be sure: {finding.toSettle}</p>}
          </div>
        </li>
      ))}
    </ol>
  );
}

function Evidence({ evidence: { id, text, from, origin } }: { evidence: EvidenceView }): JSX.Element {
  return (
    <li class={from ? 'observed' : 'inferred'}>
      {origin ? (
        <button class="link from" title="Open it" onClick={() => send({ type: 'openEvidence', id })}>
          {from}
        </button>
      ) : (
        <span class="from muted">{from ?? 'Inferred'}</span>
      )}
      <span class={from ? 'quoted' : ''}>{text}</span>
    </li>
  );
}
