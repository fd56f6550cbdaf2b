import { deployment } from '../../harness/manifests';
import { crashOf } from '../../harness/scenarios/support/outlines';
import type { Scenario } from '../../harness/scenarios/support/scenario';

/** The lab has no cloud, so the program prints the answer of AWS itself. */
export default {
  setUp: (stage) =>
    stage.apply(
      deployment('uploads', {
        run: "echo 'panic: AccessDenied: Not authorized to perform sts:AssumeRoleWithWebIdentity'; exit 2",
        env: { AWS_ROLE_ARN: 'arn:aws:iam::111122223333:role/uploads' },
      }),
    ),
  findings: ['error cloud.identity-denied Deployment/uploads', ...crashOf('uploads', 1)],
  says: [/system:serviceaccount:[\w-]+:default, arn:aws:iam::111122223333:role\/uploads/],
} satisfies Scenario;
