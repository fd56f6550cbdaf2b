// Finds the change that a request stands for. The webview and the host know only ids.
import { commandsOf, withCommands, type Place } from '../../core/fixes/command';
import { fixFor } from '../../core/fixes/own-actions';
import type { Action, OwnAction } from '../../core/model/action';
import type { Finding, Fix } from '../../core/model/finding';
import { InputError } from '../../core/model/input-error';
import type { FixRequest } from '../../protocol/fix';
import type { Assessment } from '../views/assessment';
import { fixId } from '../views/fixes';
import { undoExtent, undoOf } from './apply';
import { masked } from './plan';
import type { Repair } from './repair';

export type Offer = {
  title: string;
  detail?: string;
  /** They may hold secrets. */
  actions: readonly Action[];
} & (
  { type: 'fix'; finding: Finding } | { type: 'own'; action: OwnAction } | { type: 'undo' | 'retry'; repair: Repair }
);

export function offerOf(request: FixRequest, assessment: Assessment, repairs: readonly Repair[]): Offer {
  if ('target' in request) return { ...fixFor(assessment.world, request), type: 'own', action: request };
  const offer =
    request.type === 'fix'
      ? fixOffer(assessment, (finding, fix) => fixId(finding, fix) === request.id)
      : repairOffer(
          request.type,
          repairs.find(({ made }) => made.id === request.id),
        );
  if (!offer) throw new InputError('That is no longer on offer: the cluster has changed.');
  return offer;
}

/** As the rules would make it now. Its figures may differ. */
export function renewed(offer: Offer, assessment: Assessment): Offer | undefined {
  // A pod that has taken the name of the one to delete is not that one.
  if (offer.type === 'own') return offer;
  if (offer.type !== 'fix') return repairOffer(offer.type, offer.repair);
  const shape = (title: string): string => title.replace(/\d[\w.]*/g, '#');
  return fixOffer(assessment, ({ id }, { title }) => id === offer.finding.id && shape(title) === shape(offer.title));
}

/** None if it would have to spell a secret out. */
export function commandsFor(offer: Offer, place: Place): readonly (readonly string[])[] {
  if (offer.type !== 'undo') return commandsOf(withCommands(offer, place));
  const steps = offer.repair.made.done.map((step) => {
    const [before, after] = masked(step.before, step.after);
    return { ...step, before, after };
  });
  // A field that masking drops, or makes alike on both sides, would be left out of the command.
  const isWhole = JSON.stringify(undoOf(steps)) === JSON.stringify(offer.actions);
  return isWhole ? commandsOf(withCommands(offer, place)) : [];
}

function fixOffer({ diagnosis }: Assessment, isIt: (finding: Finding, fix: Fix) => boolean): Offer | undefined {
  for (const finding of diagnosis.findings) {
    const { title = '', detail, actions } = finding.fixes.find((fix) => isIt(finding, fix)) ?? {};
    if (actions) return { type: 'fix', finding, title, detail, actions };
  }
  return undefined;
}

function repairOffer(type: 'undo' | 'retry', repair: Repair | undefined): Offer | undefined {
  if (type === 'undo') {
    if (!repair?.canUndo) return undefined;
    const { title, done } = repair.made;
    const detail = undoExtent(done) === 'part' ? 'What the fix deleted does not come back.' : undefined;
    return { type, repair, title: `Undo: ${title}`, detail, actions: undoOf(done) };
  }
  const { title = '', detail, actions } = repair?.retry ?? {};
  return repair && actions && { type, repair, title, detail, actions };
}
