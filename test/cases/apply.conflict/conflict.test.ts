import { eachGives, eachIsHarmless } from '../../harness/rules/delivery';

eachGives('error apply.conflict', [
  [
    'several fields',
    'error: Apply failed with 2 conflicts: conflicts with "helm" using apps/v1:\n- .spec.replicas\n- .spec.paused\nPlease review the fields above',
    '.spec.paused',
  ],
  [
    'another release',
    'Error: INSTALLATION FAILED: Unable to continue with install: Service "till" in namespace "shop" exists and cannot be imported into the current release: invalid ownership metadata; annotation validation error: key "meta.helm.sh/release-name" must equal "new": current value is "old"',
    'Service till conflicts with what old owns',
  ],
]);

eachIsHarmless([
  [
    'a retried update',
    'I0302 10:00:00.000001       1 sync.go:80] Operation cannot be fulfilled on deployments.apps "till": the object has been modified; please apply your changes to the latest version and try again',
  ],
]);
