import { testRefusals } from '../../harness/rules/admission';

testRefusals('admission.webhook-denied', [
  [
    'admission webhook "owner.example" denied the request: needs an owner',
    /owner\.example denies the request: needs an owner/,
  ],
  [
    "ValidatingAdmissionPolicy 'tags' with binding 'all' denied request: no latest",
    /^Policy tags denies the request: no latest/,
  ],
]);
