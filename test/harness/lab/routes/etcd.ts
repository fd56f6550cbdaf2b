export async function callEtcd(url: string, method: string, request: object): Promise<unknown> {
  const response = await fetch(`${url}/v3/kv/${method}`, { method: 'POST', body: JSON.stringify(request) });
  if (!response.ok) throw new Error(`etcd refused a ${method}: ${await response.text()}`);
  return response.json();
}

/** Keys and values in base64. A transaction takes one revision, however many keys it writes. */
export async function putAll(url: string, entries: Iterable<{ key: string; value: string }>): Promise<void> {
  const success: object[] = [];
  const flush = () => callEtcd(url, 'txn', { success: success.splice(0) });
  for (const { key, value } of entries) if (success.push({ request_put: { key, value } }) === 64) await flush();
  await flush();
}
