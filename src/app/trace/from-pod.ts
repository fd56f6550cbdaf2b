// Tests that run inside the caller's pod, so that its DNS and its policies apply.
import { PassThrough } from 'node:stream';
import { text } from 'node:stream/consumers';
import { failureIn, lacksProgram, type ContainerRef, type PodStreams } from '../../cluster/pod-streams/pod-streams';
import type { Outcome } from '../../core/analysis/request-path/results';
import { listed } from '../../core/util/format';
import { connectionOver, OUT_OF_TIME, type Vantage } from './vantage';

const WAIT_SECONDS = 3;
/** busybox's own applets, since programs of these names differ from image to image. Values come as arguments. */
const HAS_TOOLS = 'for each in nc nslookup timeout sed; do busybox --list | busybox grep -qx $each || exit 1; done';
const CONNECT = `busybox timeout ${WAIT_SECONDS} busybox nc "$1" "$2" -e busybox true 2>&1`;
/** Each name that the pod's resolver would try. */
const LOOK_UP = `for domain in $(busybox sed -n 's/^search//p' /etc/resolv.conf) ''; do
  busybox timeout ${WAIT_SECONDS} busybox nslookup "$1\${domain:+.$domain}" 2>&1 | busybox sed -n '/^Name:/,$p; /NXDOMAIN\\|SERVFAIL/p' &
done; wait`;
const TIMED_OUT = [124, 143];

interface Run {
  code?: number;
  output: string;
  /** Why it has no exit code. */
  failure: string;
  lacksBusybox: boolean;
}

export class FromPod implements Vantage {
  private readonly from: string;

  constructor(
    private readonly streams: PodStreams,
    private readonly place: ContainerRef,
    private readonly signal: AbortSignal,
  ) {
    this.from = `pod ${place.pod.name}`;
  }

  /** Rejects if that cannot be told. */
  async hasTools(): Promise<boolean> {
    const { code, failure, lacksBusybox } = await this.run(HAS_TOOLS);
    if (code === undefined && !lacksBusybox) throw new Error(failure);
    return code === 0;
  }

  async lookUp(host: string): Promise<Outcome & { addresses?: string[] }> {
    const { from } = this;
    const { code, output, failure } = await this.run(LOOK_UP, host);
    const addresses = [...new Set(output.match(/(?<=^Address(?: \d+)?:\s+)[\da-f.:]+/gm))];
    if (addresses.length > 0)
      return { type: 'ok', from, addresses, detail: `resolves to ${listed(addresses.slice(0, 3))}` };
    if (code !== 0) return { type: 'unknown', detail: failure };
    if (/NXDOMAIN|SERVFAIL/.test(output)) return { type: 'failed', from, detail: 'does not resolve' };
    return { type: 'dropped', from, detail: 'gets no answer from the resolver' };
  }

  connect: Vantage['connect'] = async ({ ip, port }) => {
    const { from } = this;
    const { code, output, failure } = await this.run(CONNECT, ip, `${port}`);
    if (code === 0) return { type: 'ok', from, detail: 'TCP connects' };
    if (TIMED_OUT.includes(code ?? 0))
      return { type: 'dropped', from, detail: `TCP gets no answer in ${WAIT_SECONDS} s` };
    if (/unreachable|no route/i.test(output)) return { type: 'dropped', from, detail: 'there is no route to it' };
    // One of busybox's two forms of nc fails in silence.
    if (code === 1 && /^\s*$|refused/i.test(output)) return { type: 'refused', from, detail: 'TCP is refused' };
    return { type: 'unknown', detail: code === undefined ? failure : `nc failed: ${output.trim().split('\n')[0]}` };
  };

  dial: Vantage['dial'] = ({ ip, port }) =>
    connectionOver(this.from, this.signal, (ends) =>
      this.streams.exec(this.place, ['busybox', 'nc', ip, `${port}`], ends),
    );

  private async run(script: string, ...values: string[]): Promise<Run> {
    const { signal } = this;
    const output = new PassThrough();
    const printed = text(output);
    const ending = await this.streams.exec(this.place, ['busybox', 'sh', '-c', script, 'sh', ...values], {
      output,
      signal,
    });
    output.end();
    const code = ending.type === 'exited' ? ending.code : undefined;
    return {
      code,
      output: await printed,
      lacksBusybox: lacksProgram(ending),
      failure: failureIn(ending) ?? (signal.aborted ? OUT_OF_TIME : `exit code ${code}`),
    };
  }
}
