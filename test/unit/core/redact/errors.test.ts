import { expect, test } from 'vitest';
import { KINDS } from '../../../../src/core/kinds/index';
import { summarize } from '../../../../src/core/kinds/summarize';
import { Redactor } from '../../../../src/core/redact/redactor';
import { SecondPass } from '../../../../src/core/redact/second-pass';
import { maskUnaccounted } from '../../../../src/core/redact/unaccounted';
import { explain } from '../../../harness/rules/text';
import { NS, pod, running } from '../../../harness/rules/world';

const SECRET = 'plum-tree-77';
const holder = () => pod('api-1', running(), { container: { env: [{ name: 'DB_PASSWORD', value: SECRET }] } });
const toy = (status: object) => ({
  apiVersion: 'example.org/v1',
  kind: 'Toy',
  metadata: { name: 'a', namespace: NS },
  status,
});

test('events are listed last, after the objects whose secrets they may quote', () => {
  expect(KINDS.at(-1)?.kind).toBe('Event');
});

test.each<[string, (text: string) => object]>([
  ['a reason', (reason) => ({ conditions: [{ type: 'Ready', status: 'False', reason, message: 'failed' }] })],
  ['a phase', (text) => ({ phase: `Failed ${text}` })],
  ['an error', (text) => ({ lastError: `refused ${text}` })],
  ['a list of errors', (text) => ({ errors: [`refused ${text}`] })],
  ['details', (details) => ({ state: 'Failed', details })],
])('%s in a custom status is masked, whichever object comes first', (_, status) => {
  const token = `ghp_${'a1'.repeat(18)}`;
  expect(JSON.stringify(new Redactor().object(toy(status(token))))).not.toContain(token);
  const redactor = new Redactor();
  const early = redactor.firstPass(toy(status(SECRET)));
  redactor.firstPass(holder());
  const shown = [
    redactor.firstPass(toy(status(SECRET))),
    new SecondPass(redactor).object(early),
    redactor.withoutCopies(summarize(early), NS),
  ];
  for (const each of shown) expect(JSON.stringify(each)).toMatch(/^(?!.*plum).*\[redacted/);
});

const filler = 'core.EnvVar{Name:"MODE", Value:"fast"}, '.repeat(400);
const immutable = 'Secret "db" is invalid: type: Invalid value: "a/b": field is immutable';

test.each([
  [
    `error when applying patch: {"data":{"k":"${SECRET}"}} to: Resource: "/v1" for: "a.yaml": ${immutable}`,
    /Secret db.*type/,
  ],
  [
    `Error from server (Invalid): error when applying patch:\n{"data":{"k":"${SECRET}"}}\nto:\nfor: "a.yaml": ${immutable}`,
    /Secret db.*type/,
  ],
  [
    `Error: UPGRADE FAILED: cannot patch "db" with kind Secret: "" is invalid: patch: Invalid value: "map[data:map[k:a]: ${SECRET}]]": illegal base64 data at input byte 4`,
    /illegal base64/,
  ],
  [
    `Error: Secret "db" is invalid: patch: Invalid value: "{\\"data\\":{\\"k\\":\\"${SECRET}\\"}}": illegal base64 data`,
    /illegal base64/,
  ],
  [
    `Error: Secret in version "v1" cannot be handled as a Secret: v1.Secret.Data: illegal base64 data at input byte 4, error found in #10 byte of ...|${SECRET}"}|..., bigger context ...|{"k":"${SECRET}"},"ki|...`,
    /Secret\.Data: illegal base64/,
  ],
  [
    `Error: failed to create typed patch object (prod/db; /v1, Kind=Secret): .stringData.k: expected string, got &value.valueUnstructured{Value:${SECRET}}`,
    /stringData\.k: expected string/,
  ],
  [
    `The Job "seed" is invalid: spec.template: Invalid value: core.PodTemplateSpec{Env:{Name:"A", Value:"${SECRET}"}}: field is immutable`,
    /Job seed.*spec\.template/,
  ],
  [
    `The Job "seed" is invalid: spec.template: Invalid value: core.PodTemplateSpec{${filler}{Name:"A", Value:"${SECRET}"}}: field is immutable`,
    /Job seed.*spec\.template/,
  ],
])('an error that prints its object keeps only the deciding fact: %#', (text, fact) => {
  const { findings, world } = explain(text);
  expect(findings[0].summary).toMatch(fact);
  expect(JSON.stringify([findings, world.observations, new Redactor().text(text)])).not.toContain('plum');
});

test.each([
  'error: resource mapping not found for name: "db" namespace: "" from "secret.yaml": no matches for kind "ExternalSecret" in version "external-secrets.io/v1beta1"',
  'no matches for kind "SecretProviderClass" in version "secrets-store.csi.x-k8s.io/v1"',
  'unable to retrieve the complete list of server APIs: secrets-store.csi.x-k8s.io/v1: stale GroupVersion discovery: external-secrets.io/v1',
  'failed to list externalsecrets.external-secrets.io: NotFound',
  'failed to get secret: externalsecrets.external-secrets.io "db" is forbidden: User "a" cannot get resource "externalsecrets" in API group "external-secrets.io"',
  'failed to get SecretProviderClass: secretproviderclasses.secrets-store.csi.x-k8s.io "db" not found',
  'could not get ClusterSecretStore: ClusterSecretStore.external-secrets.io "vault" not found',
  'cannot patch "db" with kind ExternalSecret: ExternalSecret.external-secrets.io "db" is invalid: spec.data: Required value',
  'Resource: "external-secrets.io/v1, Resource=externalsecrets", GroupVersionKind: "external-secrets.io/v1, Kind=ExternalSecret"',
  'ExternalSecret: external-secrets.io/v1beta1 is not served',
  'driver secrets-store.csi.k8s.io: DeadlineExceeded',
  'v1beta1.external-secrets.io: FailedDiscoveryCheck',
  'v1.secrets-store.csi.x-k8s.io   Local   True   9d',
  'secretproviderclasses   secrets-store.csi.x-k8s.io/v1   true   SecretProviderClass',
  'externalsecret.external-secrets.io/db   vault   1h   SecretSyncedError   False',
])('an API group is no secret: %s', (text) => {
  expect(new Redactor().text(text)).toBe(text);
  expect(maskUnaccounted([text], () => '')).toEqual([text]);
});

test.each(['password: plum.tree.io', 'secret.example.io: plum-Tree-7741x'])('%s is no API group', (text) => {
  expect(new Redactor().text(text)).not.toContain('plum');
});

test('an object of megabytes is left out too', () => {
  const body = `map[data:map[k:${'plum '.repeat(1_600_000)}]]`;
  const { findings } = explain(`The request is invalid: patch: Invalid value: "${body}": unrecognized type`);
  expect(findings[0].summary).toContain('{…}: unrecognized type');
});
