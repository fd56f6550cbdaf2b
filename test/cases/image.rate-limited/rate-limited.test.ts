import { testPullAnswers } from '../../harness/rules/images';

testPullAnswers('image.rate-limited', [
  'failed to copy: httpReadSeeker: failed open: unexpected status code: 429 Too Many Requests',
  'reading manifest 7 in reg.example/corp/api: toomanyrequests: Rate exceeded',
]);
