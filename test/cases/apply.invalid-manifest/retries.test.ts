import { testPastes } from '../../harness/rules/text';

const APPLY = '$ kubectl apply -f till.yaml';
const REFUSAL = 'The Service "till" is invalid: spec.ports[0].port: Required value';
const REFUSED = `${APPLY}\n${REFUSAL}`;
const STANDS = ['error apply.invalid-manifest'];
const PENDING =
  '$ helm upgrade till .\nError: UPGRADE FAILED: another operation (install/upgrade/rollback) is in progress';

testPastes([
  [`${REFUSED}\n${APPLY}\nservice/till created`, []],
  [`${REFUSED}\n$ kubectl apply -f fixed.yaml\nservice/till configured`, []],
  [`${REFUSAL}\nservice/till created`, []],
  [`service/till created\n${REFUSAL}`, STANDS],
  [`${REFUSED}\nservice/till created`, STANDS],
  [`${REFUSED}\n$ kubectl apply -f other.yaml\ndeployment.apps/till created\nservice/cart created`, STANDS],
  [`${REFUSED}\n${APPLY} -n test\nservice/till created`, STANDS],
  [`${REFUSED}\n${APPLY} --dry-run=client\nservice/till created (dry run)`, STANDS],
  [`${REFUSED}\n${APPLY}\nservice/till created\n${REFUSED}`, STANDS],
  [`${PENDING}\n$ helm upgrade till .\nRelease "till" has been upgraded. Happy Helming!`, []],
  [
    `${PENDING}\n$ helm upgrade cart .\nRelease "cart" has been upgraded. Happy Helming!`,
    ['error helm.release-pending'],
  ],
]);
