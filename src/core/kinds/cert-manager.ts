import type { ObjectHealth, OtherFacts } from '../model/facts';
import { objectOf, stringOf, type JsonObject } from '../util/json';
import { signalsOf, type Signal } from './conventions/signals';
import { customResource, judged, refBeside } from './shared/custom-resource';

/** A step of one issuance. Failed ones stay on after a later success, so only their Certificate has a `health`. */
export interface IssuanceFacts extends OtherFacts {
  step?: ObjectHealth;
}

const API = 'cert-manager.io/v1';
const ACME = 'acme.cert-manager.io/v1';
const follows = 'Certificate';

export const CERTIFICATES = customResource(API, 'Certificate', { shortName: 'cert' }, (raw, facts) => {
  const spec = objectOf(raw.spec);
  const issuer = objectOf(spec.issuerRef);
  const { conditions } = signalsOf(objectOf(raw.status));
  const unmet = (type: string): Signal | undefined =>
    conditions.find(({ name, value }) => name === type && value === 'False');
  const failure = unmet('Issuing') ?? conditions.find(({ reason }) => reason === 'Expired');
  const unready = failure ?? unmet('Ready');
  return {
    ...(unready && judged(facts, failure ? 'failing' : 'progressing', unready)),
    uses: refBeside(facts, issuer.kind ?? 'Issuer', issuer.name),
    // A renewal that fails leaves the Secret as it is.
    provides:
      unmet('Ready') || !failure ? refBeside(facts, 'Secret', spec.secretName ?? objectOf(raw.status).secret) : [],
  };
});

function asStep(facts: OtherFacts, step: ObjectHealth | undefined): Partial<IssuanceFacts> {
  return { step, health: undefined, statusMessages: [], uses: [facts.owner ?? [], facts.uses ?? []].flat() };
}

export const CERTIFICATE_REQUESTS = customResource<IssuanceFacts>(
  API,
  'CertificateRequest',
  { follows },
  (raw, facts) => {
    const { conditions } = signalsOf(objectOf(raw.status));
    const refusal = conditions.find(({ name, value }) => /^(?:Denied|InvalidRequest)$/.test(name) && value === 'True');
    const unready = refusal ?? conditions.find(({ name, value }) => name === 'Ready' && value === 'False');
    if (!unready) return asStep(facts, facts.health);
    const hasFailed = refusal || unready.reason === 'Failed' || /^Failed|not found/.test(unready.message);
    return asStep(facts, judged(facts, hasFailed ? 'failing' : 'progressing', unready).health);
  },
);

function acmeStep(raw: JsonObject, facts: OtherFacts): Partial<IssuanceFacts> {
  const status = objectOf(raw.status);
  const [value, message] = [stringOf(status.state) ?? 'not set', stringOf(status.reason) ?? ''];
  const hasFailed = /^(?:invalid|errored|expired)$/.test(value) || (!!message && !message.startsWith('Waiting'));
  const state = value === 'valid' ? 'healthy' : hasFailed ? 'failing' : 'progressing';
  const path = ['status', message ? 'reason' : 'state'];
  return asStep(facts, judged(facts, state, { name: 'state', value, message, path }).health);
}

export const ORDERS = customResource(ACME, 'Order', { follows }, acmeStep);
export const CHALLENGES = customResource(ACME, 'Challenge', { follows }, acmeStep);
export const ISSUERS = ['Issuer', 'ClusterIssuer'].map((kind) => customResource(API, kind, { follows }));
