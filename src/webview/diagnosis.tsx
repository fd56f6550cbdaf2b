import type { JSX } from 'preact';
import { useContext } from 'preact/hooks';
import { isCluster } from '../core/model/ref';
import type { DiagnosisView } from '../protocol/panel';
import { Chains } from './chain';
import { Changes } from './changes';
import { Fix, OtherFixes } from './fix';
import { Gaps } from './gaps';
import { Headline } from './headline';
import { send } from './host';
import { Icon } from './icon';
import { PodActions } from './pod-actions';
import { Preview } from './preview';
import { Repair } from './repair';
import { Route } from './route';
import { Share } from './share';
import { SurroundingsContext } from './surroundings';
import { Timeline } from './timeline';
import { Usage } from './usage';

const FRESHNESS_ICONS = { loading: 'loading', live: 'pulse', lost: 'debug-disconnect', recorded: 'history' };

export function Diagnosis({ view }: { view: DiagnosisView }): JSX.Element {
  const { target, source, freshness, health, verdict, impact, rolloutLine, fixes, chains, changes, streams, gaps } =
    view;
  const { preview, repairs } = view;
  const { isReadOnly } = useContext(SurroundingsContext);
  // While a repair is under way, a second one is not the next step.
  const isBusy = preview || repairs.some(({ state }) => state === 'applied' || state === 'waiting');
  const firstFix = isBusy ? undefined : fixes[0];
  const otherFixes = fixes.filter((fix) => fix !== firstFix && fix.id !== preview?.fixId);
  const changed = (
    <>
      {view.configChanges?.map((each) => (
        <Changes key={each.title} {...each} />
      ))}
      {changes && <Changes title={changes.title} items={changes.items} canCompare />}
    </>
  );
  const below = (index: number): JSX.Element => (
    <>
      {view.chainFixes[index]?.map((fix) => (
        <Fix key={fix.id} fix={fix} />
      ))}
      {index === 0 && changed}
    </>
  );
  return (
    <main class={freshness.state}>
      <header>
        <span class="place">
          {source}
          {target.namespace && (
            <>
              {' '}
              <Icon name="chevron-right" /> {target.namespace}
            </>
          )}
          {!isCluster(target) && (
            <>
              {' '}
              <Icon name="chevron-right" />{' '}
              <button class="link" title="Open YAML" onClick={() => send({ type: 'openTarget' })}>
                {target.kind} {target.name}
              </button>
            </>
          )}
        </span>
        {freshness.state !== 'loading' && <Share canSave={freshness.state !== 'recorded'} />}
        {isReadOnly && freshness.state !== 'recorded' && (
          <span title="By the setting watchglass.readOnlyContexts">
            <Icon name="lock" /> Read-only
          </span>
        )}
        <span class="freshness">
          <Icon name={FRESHNESS_ICONS[freshness.state]} /> {freshness.text}
        </span>
      </header>

      <Headline health={health} text={verdict}>
        {impact && <p class="impact">{impact}</p>}
        {rolloutLine && chains.length === 0 && <p class="quoted muted">{rolloutLine}</p>}
      </Headline>

      {preview && <Preview preview={preview} />}
      {repairs.map((repair) => (
        <Repair key={repair.id} repair={repair} />
      ))}
      {firstFix && <Fix fix={firstFix} first />}
      <PodActions actions={view.podActions} />

      <Chains chains={chains} verdict={verdict} below={below} />

      {chains.length === 0 && changed}

      <OtherFixes fixes={otherFixes} />

      {view.usage.map((table) => (
        <Usage key={table.title} {...table} />
      ))}

      {view.timeline && <Timeline view={view.timeline} showsPast={view.showsPast} />}

      {streams && (
        <section>
          <h2>Is it stuck, or only your view of it?</h2>
          <p class="answer">
            {streams.answer}{' '}
            {streams.canProbe && (
              <button class="link" onClick={() => send({ type: 'probe', kind: 'usual' })}>
                Probe watch streams
              </button>
            )}
          </p>
          <Route route={streams.timing} folded />
        </section>
      )}

      {view.checked && <p class="muted checked">{view.checked}</p>}
      <Gaps title="What could not be read" gaps={gaps} />
    </main>
  );
}
