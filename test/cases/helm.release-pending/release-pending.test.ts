import { eachGives, eachIsHarmless } from '../../harness/rules/delivery';

const history = (...states: string[]) =>
  [
    '$ helm history till -n shop',
    'REVISION\tUPDATED                 \tSTATUS\tCHART\tAPP VERSION\tDESCRIPTION',
    ...states.map(
      (state, index) => `${index + 1}       \tMon Mar  2 1${index}:00:00 2026\t${state}\ttill-1.2.0\t1.0\tSee notes`,
    ),
  ].join('\n');

eachGives('error helm.release-pending', [
  [
    'a refusal',
    '$ helm upgrade --install till ./till -n shop\nError: UPGRADE FAILED: another operation (install/upgrade/rollback) is in progress',
    'release till',
  ],
]);
eachGives('warning helm.release-pending', [
  ['a history', history('deployed', 'pending-upgrade'), 'is pending-upgrade'],
]);

eachIsHarmless([['a history that ends well', history('superseded', 'pending-upgrade', 'deployed')]]);
