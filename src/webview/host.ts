import type { FromWebview } from '../protocol/panel';

declare function acquireVsCodeApi(): { postMessage(message: FromWebview): void };

const api = acquireVsCodeApi();

export function send(message: FromWebview): void {
  api.postMessage(message);
}
