// From where a trace's tests are sent.
import { Duplex, PassThrough } from 'node:stream';
import { failureIn, type Ending, type Ends } from '../../cluster/pod-streams/pod-streams';
import type { Target } from '../../core/analysis/request-path/layout';
import type { Outcome, PathResults } from '../../core/analysis/request-path/results';

export interface Address extends Pick<Target, 'ip' | 'pod'> {
  port: number;
}

/** Ends with the error that its stream ended with, if there was one. */
export type Connection = Duplex & { from: string };

export interface Vantage {
  /** Absent where no pod's resolver can be asked. */
  lookUp?(host: string): Promise<NonNullable<PathResults['dns']>>;
  /** Undefined for an address that cannot be tested from here. */
  connect(address: Address): Promise<Outcome | undefined>;
  /** For TLS and HTTP, which are spoken here so that the pod needs no client of its own. */
  dial(address: Address): Connection | undefined;
}

export const OUT_OF_TIME = 'the trace’s time ran out';

export function connectionOver(
  from: string,
  signal: AbortSignal,
  open: (ends: Required<Pick<Ends, 'input' | 'output' | 'signal'>>) => Promise<Ending>,
): Connection {
  const [input, output, closed] = [new PassThrough(), new PassThrough(), new AbortController()];
  const connection = Duplex.from({ writable: input, readable: output });
  connection.on('error', () => {}).on('close', () => closed.abort());
  void open({ input, output, signal: AbortSignal.any([signal, closed.signal]) }).then((ending) => {
    const why = signal.aborted ? OUT_OF_TIME : failureIn(ending);
    if (why) connection.destroy(new Error(why));
    else output.end();
  });
  return Object.assign(connection, { from });
}
