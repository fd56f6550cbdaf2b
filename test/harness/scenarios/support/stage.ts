import type { Lab } from '../../lab/lab';

/** One namespace of the lab. */
export class Stage {
  constructor(
    readonly lab: Lab,
    readonly namespace: string,
  ) {}

  static async create(lab: Lab, namespace: string): Promise<Stage> {
    await lab.namespace(namespace);
    return new Stage(lab, namespace);
  }

  /** A namespace that ends with the test. */
  static forTest(lab: Lab, namespace: string, onTestFinished: (cleanUp: () => Promise<void>) => void): Promise<Stage> {
    onTestFinished(() => lab.deleteNamespace(namespace));
    return Stage.create(lab, namespace);
  }

  kubectl(...args: string[]) {
    return this.lab.kubectl(['-n', this.namespace, ...args]);
  }

  get(...args: string[]) {
    return this.lab.get(['-n', this.namespace, ...args]);
  }

  apply(...objects: any[]) {
    const placed = objects.map((object) => ({
      ...object,
      metadata: { ...object.metadata, namespace: this.namespace },
    }));
    return this.lab.apply(...placed);
  }

  /** Applies workloads, and waits until they are healthy. */
  async rollOut(...workloads: any[]) {
    await this.apply(...workloads);
    for (const { kind, metadata } of workloads) {
      await this.kubectl('rollout', 'status', `${kind}/${metadata.name}`, '--timeout=110s');
    }
  }

  /** What `kubectl rollout status` says now. */
  async rolloutStatus(target: string): Promise<string> {
    const args = ['-n', this.namespace, 'rollout', 'status', target, '--watch=false'];
    const { stdout, stderr } = await this.lab.kubectl(args, { check: false });
    return (stdout || stderr).replace(/^error: /, '').trim();
  }
}
