// Which Services something is failing to use.
import { activeMatches } from '../../analysis/active-matches';
import { addressIn } from '../../analysis/calls/connection-errors';
import { failedCalls } from '../../analysis/calls/failed-calls';
import { WEBHOOK_FAILED } from '../../analysis/calls/relayed';
import { settingEvidence } from '../../analysis/calls/settings';
import { fieldEvidence, messageEvidence } from '../../analysis/evidence';
import { backendEvidence, routesOf } from '../../analysis/routes';
import type { Evidence } from '../../model/finding';
import { refKey } from '../../model/ref';
import { resolveAddress } from '../../world/address';
import type { World } from '../../world/world';

/** The proof of each, by its key. */
export function neededServices(world: World): ReadonlyMap<string, Evidence> {
  const needed = new Map<string, Evidence>();
  for (const facts of routesOf(world))
    for (const backend of facts.route.backends) needed.set(refKey(backend.ref), backendEvidence(facts, backend));
  for (const { service, evidence, setting } of failedCalls(world)) {
    const [proof] = [...evidence, ...(setting ? settingEvidence(world, setting) : [])];
    if (service && proof) needed.set(refKey(service.ref), proof);
  }
  for (const { message } of activeMatches(world, WEBHOOK_FAILED)) {
    const webhook = resolveAddress(world, addressIn(message.text)?.host ?? '');
    if (webhook) needed.set(refKey(webhook.ref), messageEvidence(message));
  }
  for (const api of world.apiServices) {
    if (!api.service || api.available?.holds !== false) continue;
    const proof = fieldEvidence(api, api.available.path, `APIService ${api.ref.name} is unavailable`);
    needed.set(refKey(api.service), proof);
  }
  return needed;
}
