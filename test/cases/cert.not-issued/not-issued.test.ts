import { expect, test } from 'vitest';
import { stringify } from 'yaml';
import { condition, custom, eachGives, eachIsHarmless, lacksSecret, notReady } from '../../harness/rules/delivery';
import { BACKEND, ingress } from '../../harness/rules/routes';
import { explain } from '../../harness/rules/text';
import * as k from '../../harness/rules/world';

const SELF_CHECK = "Waiting for HTTP-01 challenge propagation: wrong status code '404', expected '200'";
const certificate = (...conditions: object[]) =>
  custom('cert-manager.io/v1', 'Certificate')(
    'web',
    { secretName: 'web-tls', issuerRef: { name: 'acme' } },
    { conditions },
  );
const issuing = (age = 900) =>
  certificate(
    condition('Ready', 'False', 'DoesNotExist', 'Issuing certificate as Secret does not exist', age),
    condition('Issuing', 'True'),
  );
const request = (status: object) =>
  custom('cert-manager.io/v1', 'CertificateRequest')('web-1', {}, status, k.ownedBy('Certificate', 'web'));
const steps = [
  request(notReady('Pending', 'Waiting on certificate issuance from order prod/web-1-77: "pending"')),
  custom('acme.cert-manager.io/v1', 'Order')(
    'web-1-77',
    {},
    { state: 'pending' },
    k.ownedBy('CertificateRequest', 'web-1'),
  ),
  custom('acme.cert-manager.io/v1', 'Challenge')(
    'web-1-77-5',
    {},
    { state: 'pending', reason: SELF_CHECK },
    k.ownedBy('Order', 'web-1-77'),
  ),
];
const FINDING = 'error cert.not-issued Certificate/web';

test('the Challenge gives the reason, and the Certificate explains its missing Secret', () => {
  const objects = [issuing(), ...steps, ...lacksSecret('web-tls')];
  for (const { outline, findings } of [k.diagnose(objects), explain(stringify({ kind: 'List', items: objects }))]) {
    expect(outline).toEqual([
      FINDING,
      '→ error config.missing-secret Deployment/api',
      '→ → error rollout.stalled Deployment/api',
    ]);
    expect(findings[0].summary).toContain(SELF_CHECK);
    expect(findings[1].fixes.map(({ title }) => title)).toEqual(['Get Certificate web to write it']);
  }
});

test('it explains the missing Secret of an Ingress', () => {
  const secured = ingress('db', undefined, { spec: { tls: [{ secretName: 'web-tls' }] } });
  const answers = [{ type: 'secret-names', namespace: k.NS, names: [] }] as const;
  expect(k.diagnose([issuing(), secured, ...BACKEND], { answers }).outline).toEqual([
    FINDING,
    '→ error route.missing-tls Ingress/web',
  ]);
});

test('a token in a Challenge’s reason is masked', () => {
  const status = { state: 'pending', reason: 'PUT https://dns.example/zone?api_key=Zq81xKp03LmTv7Rw: 403' };
  const { findings } = explain(stringify({ ...steps[2], status }));
  expect(findings[0].summary).toContain('dns.example');
  expect(JSON.stringify(findings)).not.toContain('Zq81xKp03LmTv7Rw');
});

test('it explains no other Secret', () => {
  expect(k.diagnose([issuing(), ...lacksSecret('db')]).outline).toEqual([
    ...k.stalling('config.missing-secret'),
    FINDING,
  ]);
});

test('an issuer that fails is the reason', () => {
  const issuer = custom('cert-manager.io/v1', 'Issuer')(
    'acme',
    {},
    notReady('ErrGetKeyPair', 'Error getting keypair for CA issuer: secrets "ca" not found'),
  );
  const { outline, first } = k.diagnose([issuing(5), issuer]);
  expect([outline, first.fixes[0].title]).toEqual([[FINDING], 'Create the Secret that the issuer names']);
});

test('a new issuance is under way, a failed renewal is a warning, and an earlier failure is history', () => {
  const ready = condition('Ready', 'True', 'Ready');
  const failed = request(notReady('Failed', 'Failed to wait for order resource "web-1-77" to become ready'));
  expect(k.diagnose([issuing(5), ...steps]).outline).toEqual(['info cert.not-issued Certificate/web']);
  expect(
    k.diagnose([certificate(ready, condition('Issuing', 'False', 'Failed', 'It will be retried')), failed]).outline,
  ).toEqual(['warning cert.not-issued Certificate/web']);
  expect(k.diagnose([certificate(ready), failed]).outline).toEqual([]);
});

const table = (ready: string, age: string) =>
  `$ kubectl get cert\nNAME   READY   SECRET    AGE\nweb    ${ready}   web-tls   ${age}`;

eachGives('error cert.not-issued', [
  [
    'a condition alone',
    'Conditions:\n  Message:  Issuing certificate as Secret does not exist\n  Status:   False',
    'Secret does not exist',
  ],
  ['a table', table('False', '2h'), 'Certificate web'],
  [
    'two tables',
    `${table('False', '2h')}\n$ kubectl get challenges -o wide\nNAME         STATE     DOMAIN         ${'REASON'.padEnd(SELF_CHECK.length)}   AGE\nweb-1-77-5   pending   shop.example   ${SELF_CHECK}   2h`,
    'wrong status code',
  ],
  [
    'a fragment',
    `Status:\n  Presented:   true\n  Reason:      ${SELF_CHECK}\n  State:       pending`,
    'acme-challenge',
  ],
  [
    'the log',
    'E0302 10:00:00.000001       1 sync.go:190] "propagation check failed" err="DNS record for \\"shop.example\\" not yet propagated" logger="cert-manager.challenges"',
    'not yet propagated',
  ],
]);

eachIsHarmless([
  ['a ready one', table('True ', '2h')],
  ['a new one', table('False', '8s')],
]);
