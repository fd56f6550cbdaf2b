// What `kubectl rollout status` prints gives a workload's counts.
import type { JsonObject } from '../../util/json';
import type { Line } from '../lines/line';
import type { Sink } from './parsed-object';

const LINE =
  /^(?:error: |Waiting for )?(deployment|daemon set) "([a-z\d.-]{1,253})" (?:rollout to finish: (\d+) (?:(?:out )?of (\d+) )?(new|old|updated)|(successfully rolled out|exceeded its progress deadline))/;

/** The line stays a line of text as well: rules about streams read it. */
export function noteRolloutLine(line: Line, sink: Sink): void {
  const [, what, name, count, of, which, outcome] = LINE.exec(line.text) ?? [];
  if (!name) return;
  sink.section.isAnswered = true;
  const kind = what === 'deployment' ? 'Deployment' : 'DaemonSet';
  const desired = Number(of ?? 1);
  const counts = {
    desired,
    updated: which === 'new' ? Number(count) : desired,
    existing: which === 'old' ? desired + Number(count) : desired,
    available: which === 'updated' ? Number(count) : desired,
  };
  const raw = outcome?.startsWith('exceeded') ? PAST_DEADLINE : fieldsOf(kind, counts);
  const ref = { kind, namespace: sink.request?.namespace, name };
  sink.object({ ref, view: 'mention', raw: structuredClone(raw), places: new Map([['', sink.locate(line)]]) });
}

const PAST_DEADLINE: JsonObject = {
  status: {
    conditions: [
      {
        type: 'Progressing',
        status: 'False',
        reason: 'ProgressDeadlineExceeded',
        message: 'it exceeded its progress deadline',
      },
    ],
  },
};

function fieldsOf(
  kind: string,
  { desired, updated, existing, available }: Record<'desired' | 'updated' | 'existing' | 'available', number>,
): JsonObject {
  if (kind === 'DaemonSet') {
    return {
      status: {
        desiredNumberScheduled: desired,
        currentNumberScheduled: existing,
        updatedNumberScheduled: updated,
        numberReady: available,
        numberAvailable: available,
      },
    };
  }
  return {
    spec: { replicas: desired },
    status: {
      replicas: existing,
      updatedReplicas: updated,
      readyReplicas: available,
      availableReplicas: available,
      conditions: [],
    },
  };
}
