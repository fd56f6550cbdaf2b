import { describe, expect, test } from 'vitest';
import * as k from '../../harness/rules/world';

describe('image.not-found', () => {
  const backingOff = k.pod('a', k.waiting('ImagePullBackOff', 'Back-off pulling image "corp/api:7"'));
  const answer = (text: string, options = {}) =>
    k.event(backingOff, 'Failed', `Failed to pull image "corp/api:7": ${text}`, { container: 'main', ...options });

  // The runtimes' own wordings: containerd, Docker, CRI-O, and Harbor behind Docker.
  test.each([
    'rpc error: code = NotFound desc = failed to resolve reference "docker.io/corp/api:7": docker.io/corp/api:7: not found',
    'Error response from daemon: manifest for corp/api:7 not found: manifest unknown: manifest unknown',
    'reading manifest 7 in quay.io/corp/api: name unknown: repository name not known to registry',
    'Error response from daemon: unknown: artifact corp/api:7 not found',
  ])('takes the answer %s', (text) => {
    const { outline, first } = k.diagnose([...k.stuck(), backingOff, answer(text)]);
    expect(outline).toEqual(k.stalling('image.not-found'));
    expect(first.brief).toBe('image not found: api:7');
  });

  test.each([
    'failed to register layer: archive/tar: invalid tar header',
    'rpc error: code = NotFound desc = failed to unpack image: content digest sha256:0a1b: not found',
  ])('leaves "%s" as a stall that quotes it', (text) => {
    const { outline, evidence } = k.diagnose([
      ...k.stuck(),
      backingOff,
      answer('manifest unknown', { at: 900 }),
      answer(text),
    ]);
    expect(outline).toEqual(['error rollout.stalled Deployment/api']);
    expect(evidence?.[0]).toContain(text);
  });

  test('is history once the container runs', () => {
    expect(k.diagnose([...k.settled(), k.pod('a', k.running()), answer('manifest unknown')]).outline).toEqual([]);
  });
});

describe('config.missing-secret', () => {
  const blocked = k.pod('a', k.waiting('CreateContainerConfigError', 'secret "db-login" not found'));
  const withNames = (...names: string[]) => ({ answers: [{ type: 'secret-names', namespace: k.NS, names } as const] });

  test('offers the nearest name, and no far one', () => {
    const near = k.diagnose([...k.stuck(), blocked], withNames('tls', 'db-logins'));
    expect(near.outline).toEqual(k.stalling('config.missing-secret'));
    expect(near.first.summary).toBe('Secret "db-login" does not exist in prod; the nearest name is "db-logins".');
    expect(k.diagnose([...k.stuck(), blocked], withNames('tls')).first.summary).toBe(
      'Secret "db-login" does not exist in prod.',
    );
  });

  test('names the keys that it must have', () => {
    const env = ['user', 'host'].map((key) => ({ name: key, valueFrom: { secretKeyRef: { name: 'db-login', key } } }));
    const pod = k.pod('a', k.waiting('CreateContainerConfigError', 'secret "db-login" not found'), {
      container: { env },
    });
    expect(k.diagnose([...k.stuck(), pod], withNames()).first.fixes.at(-1)).toEqual({
      title: 'Create Secret "db-login"',
      detail: 'It needs the keys user and host. The pod then starts by itself.',
    });
  });

  test('is only a wait once the Secret exists', () => {
    expect(k.diagnose([...k.stuck(), blocked], withNames('db-login')).outline).toEqual([
      'info config.missing-secret Deployment/api',
    ]);
  });

  test('a missing key or ConfigMap is not this', () => {
    for (const [cause, text] of [
      ['config.missing-key', "couldn't find key user in Secret prod/db-login"],
      ['config.missing-configmap', 'configmap "db-login" not found'],
    ]) {
      const { outline } = k.diagnose([...k.stuck(), k.pod('a', k.waiting('CreateContainerConfigError', text))]);
      expect(outline).toEqual(k.stalling(cause));
    }
  });

  test('a failed mount is history once the pod runs, or is gone', () => {
    const pod = k.pod('a', k.running());
    const failure = k.event(pod, 'FailedMount', 'MountVolume.SetUp failed for volume "v" : secret "tls" not found');
    expect(k.diagnose([...k.settled(), pod, failure]).outline).toEqual([]);
    expect(k.diagnose([...k.settled(), failure]).outline).toEqual([]);
  });
});

describe('rollout.stalled by itself', () => {
  const unready = (seconds: number) =>
    k.pod(
      'a',
      { ...k.running(), ready: false },
      { status: { conditions: [{ type: 'Ready', status: 'False', lastTransitionTime: k.ago(seconds) }] } },
    );

  test('a slow start is silent until the deadline, while the old revision serves', () => {
    const rollout = [k.deployment({ replicas: 2, readyReplicas: 1 }), k.replicaSet(1, 1), k.replicaSet(2, 0)];
    expect(k.diagnose([...rollout, unready(500)]).outline).toEqual([]);
    expect(k.diagnose([...rollout, unready(700)]).outline).toEqual(['error rollout.stalled Deployment/api']);
  });

  test('reports a lone pod that the kubelet refused, and a CronJob whose failed run is gone', () => {
    const status = { phase: 'Failed', reason: 'OutOfmemory', message: 'Node did not have enough resource: memory' };
    expect(k.diagnose([k.pod('p', undefined, { meta: { ownerReferences: [] }, status })]).outline).toEqual([
      'error rollout.stalled Pod/p',
    ]);
    const cronJob = (success: number) =>
      k.object('CronJob', 'c', {}, { lastScheduleTime: k.ago(60), lastSuccessfulTime: k.ago(success) });
    expect(k.diagnose([cronJob(500)]).outline).toEqual(['warning rollout.stalled CronJob/c']);
    expect(k.diagnose([cronJob(50)]).outline).toEqual([]);
  });

  test('rolls back past a revision that failed too', () => {
    const retired = (revision: number) => k.replicaSet(revision, 0, { image: `corp/api:${revision}` }, { replicas: 0 });
    const gone = k.event(k.pod('api-r2-x', undefined), 'Failed', 'Error: ErrImagePull');
    const blocked = k.pod('a', k.waiting('ErrImagePull', 'manifest unknown'), { revision: 3 });
    const { first } = k.diagnose([k.deployment(), retired(1), retired(2), k.replicaSet(3, 0), gone, blocked], {
      kubeconfig: '/etc/kc',
    });
    expect(first.fixes[0].command?.join(' ')).toBe(
      'kubectl --context ctx --kubeconfig /etc/kc -n prod rollout undo deployment/api --to-revision=1',
    );
  });

  test('quotes a refusal that no rule knows', () => {
    const message = 'pods "api-r2-" is forbidden: no PriorityClass with name gold was found';
    const refused = k.replicaSet(
      2,
      0,
      {},
      { conditions: [{ type: 'ReplicaFailure', status: 'True', reason: 'FailedCreate', message }] },
    );
    const { outline, first } = k.diagnose([k.deployment({ replicas: 0, updatedReplicas: 0 }), refused]);
    expect(outline).toEqual(['error rollout.stalled Deployment/api']);
    expect(first.brief).toBe('stuck: no PriorityClass with name gold was found');
  });
});

describe('a bare line of text feeds the same rules', () => {
  test.each([
    ['image.not-found', 'Failed to pull image "a/b:1": manifest unknown'],
    ['config.missing-secret', 'Error: secrets "tls" not found'],
    ['probe.liveness-kills', 'Container web failed liveness probe, will be restarted'],
    ['schedule.insufficient-resources', '0/3 nodes are available: 3 Insufficient memory.'],
    ['admission.quota', 'pods "a" is forbidden: exceeded quota: q, requested: pods=1, used: pods=4, limited: pods=4'],
  ])('%s', (cause, line) => {
    const { outline, first } = k.diagnoseLine(line);
    expect(outline).toEqual([`error ${cause}`]);
    expect(first.evidence).toEqual([{ text: line, origin: expect.objectContaining({ type: 'text', line: 12 }) }]);
  });
});
