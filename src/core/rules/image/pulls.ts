// The pulls that fail now, and what every finding about one has in common.
import { attribute } from '../../analysis/attribution';
import { changeEvidence, messageEvidence } from '../../analysis/evidence';
import type { FailedPull } from '../../analysis/pulls/failed-pulls';
import { stepThatBrought } from '../../analysis/rollouts/revisions';
import { rollBack } from '../../fixes/common';
import type { Detection, DetectionDetails } from '../../model/detection';
import type { World } from '../../world/world';

/** The finding, with the change of image or pull settings that brought it, and the way back. */
export function describePull(world: World, { message, pod, image }: FailedPull, details: DetectionDetails): Detection {
  const step = stepThatBrought(world, pod);
  const changes = (step?.changes ?? []).filter(({ area, label, container }) =>
    area === 'image' ? !message.container || container === message.container : label.includes('imagePull'),
  );
  return {
    ...attribute(world, message),
    variant: image,
    certainty: 'confirmed',
    since: pod?.createdAt ?? message.firstAt,
    ...details,
    evidence: [
      messageEvidence(message),
      ...(details.evidence ?? []),
      ...(step ? changes.map((change) => changeEvidence(step, change)) : []),
    ],
    fixes: [...rollBack(world, changes.length > 0 ? step : undefined), ...details.fixes],
  };
}

/** `image not found: api:7`. */
export function briefWith(words: string, image: string | undefined): string {
  return image ? `${words}: ${image.slice(image.lastIndexOf('/') + 1)}` : words;
}
