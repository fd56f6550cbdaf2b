import type { ComponentChildren, JSX } from 'preact';
import { useContext, useId } from 'preact/hooks';
import { ownFrameIn } from '../core/model/stack-frame';
import type { EvidenceView, FindingView } from '../protocol/finding';
import { roleOfFirst } from '../protocol/role';
import { send } from './host';
import { StateIcon } from './icon';
import { SurroundingsContext } from './surroundings';
import { SourceRows } from './sources';

interface ChainsProps {
  chains: FindingView[][];
  verdict: string;
  below?: (index: number) => ComponentChildren;
}

export function Chains({ chains, verdict, below }: ChainsProps): JSX.Element {
  const titleOf = (index: number): string | undefined => {
    const head = chains[index]?.[0];
    if (head?.hasEnded) return chains[index - 1]?.[0]?.hasEnded ? undefined : 'What happened';
    return index > 0 ? 'Also, and apart from that' : head?.severity === 'info' ? 'Worth knowing' : 'Why';
  };
  return (
    <>
      {chains.map((chain, index) => (
        <section key={chain[0]?.id}>
          {titleOf(index) && <h2>{titleOf(index)}</h2>}
          <Chain chain={chain} verdict={verdict} />
          {below?.(index)}
        </section>
      ))}
    </>
  );
}

/** From the root cause down to the last symptom. */
function Chain({ chain, verdict }: { chain: FindingView[]; verdict: string }): JSX.Element {
  return (
    <ol class="chain">
      {chain.map((finding, index) => (
        <li key={finding.id}>
          <StateIcon state={finding.severity} />
          <div>
            <p class="meta">
              <strong>{index > 0 ? 'Leads to' : roleOfFirst(finding)}</strong>
              <button
                class="link cause"
                title="About this cause"
                onClick={() => send({ type: 'openCause', id: finding.id })}
              >
                {finding.cause}
              </button>
              <span>{[finding.certainty, finding.where].filter(Boolean).join(' · ')}</span>
            </p>
            {finding.summary !== verdict && <h3>{finding.summary}</h3>}
            <ul class="evidence">
              {finding.evidence.map((evidence) => (
                <Evidence key={evidence.id} evidence={evidence} />
              ))}
              <SourceRows findingId={finding.id} />
            </ul>
            {finding.toSettle && <p class="muted">To be sure: {finding.toSettle}</p>}
          </div>
        </li>
      ))}
    </ol>
  );
}

export function Evidence({ evidence: { id, text, from, origin } }: { evidence: EvidenceView }): JSX.Element {
  const textId = useId();
  return (
    <li class={from ? 'observed' : 'inferred'}>
      {origin ? (
        <button
          class="link from"
          title="Open it"
          aria-describedby={textId}
          onClick={() => send({ type: 'openEvidence', id })}
        >
          {from}
        </button>
      ) : (
        <span class="from muted">{from ?? 'Inferred'}</span>
      )}
      <span id={textId} class={from ? 'quoted' : ''}>
        <WithFrame id={id} text={text} isOpenable={!!from} />
      </span>
    </li>
  );
}

/** A frame of the program's own code is a link to the workspace's file. */
function WithFrame({ id, text, isOpenable }: { id: string; text: string; isOpenable: boolean }): JSX.Element {
  const { hasFolder } = useContext(SurroundingsContext);
  const frame = isOpenable && hasFolder ? ownFrameIn(text) : undefined;
  if (!frame) return <>{text}</>;
  return (
    <>
      {text.slice(0, frame.start)}
      <button class="link frame" title="Open it in the workspace" onClick={() => send({ type: 'openFrame', id })}>
        {text.slice(frame.start, frame.end)}
      </button>
      {text.slice(frame.end)}
    </>
  );
}
