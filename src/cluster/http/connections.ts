import type { Agent } from 'node:http';
import type { Transport } from './transport';

/** One client's HTTP/1.1 connections. None is reused under another certificate or proxy than it was made with. */
export class Connections {
  private current?: { transport: Transport; pooled: Agent; unpooled: Agent };

  agentFor(transport: Transport, isOwnConnection: boolean | undefined): Agent {
    if (this.current?.transport !== transport) {
      this.retire();
      const pooled = transport.newAgent({ keepAlive: true, maxFreeSockets: 4 });
      this.current = { transport, pooled, unpooled: transport.newAgent() };
    }
    return isOwnConnection ? this.current.unpooled : this.current.pooled;
  }

  /** Drops the connections that are kept for reuse. */
  close(): void {
    this.current?.pooled.destroy();
  }

  /** Requests that are under way may finish. */
  private retire(): void {
    if (!this.current) return;
    const { pooled } = this.current;
    pooled.maxFreeSockets = 0;
    for (const socket of Object.values(pooled.freeSockets).flat()) socket?.destroy();
  }
}
