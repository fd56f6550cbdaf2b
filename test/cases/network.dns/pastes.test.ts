import { describe } from 'vitest';
import { testPastes } from '../../harness/rules/text';

const repeated = (times: number, line: string) => Array<string>(times).fill(line).join('\n');

describe('the network', () => {
  const SELF_TEST = '[ERROR] plugin/errors: 2 41.77. HINFO: read udp 10.1.0.2:40000->192.0.2.53:53: i/o timeout';
  const CURL = 'curl rates.test\ncurl: (6) Could not resolve host: rates.test';

  testPastes([
    ['nslookup: read: Connection refused', ['error network.dns']],
    ['nc: read: Connection refused', []],
    [repeated(6, SELF_TEST), ['warning network.dns']],
    [repeated(2, SELF_TEST), []],
    [`$ kubectl exec till-0 -- ${CURL}`, ['error network.dns']],
    [`$ ${CURL}`, []],
    [';; communications error to 10.96.0.10#53: timed out', ['error network.dns']],
    ['Address: 10.96.0.10#53', []],
  ]);
});

describe('a client’s own words', () => {
  const lookup = (answer: string) => `[ warn] [net] getaddrinfo(host='till.shop.svc', err=12): ${answer}`;

  testPastes([
    [lookup('Timeout while contacting DNS servers'), ['error network.dns']],
    [lookup('Domain name not found'), ['error service.missing']],
  ]);
});
