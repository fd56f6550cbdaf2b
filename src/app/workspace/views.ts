// The workspace's answers: where each fault is set, the edits that fix it, and what a manifest shows.
import { refKey, type ObjectRef } from '../../core/model/ref';
import type { FaultyField, FieldChange, LiveObject } from '../../core/model/workspace';
import { checksumOf } from '../../core/util/checksum';
import { counted } from '../../core/util/format';
import { candidatesFor, type Candidate } from '../../core/workspace/candidates';
import { resembles } from '../../core/workspace/comparison';
import { valueAt } from '../../core/workspace/fields';
import type { FileIndex } from '../../core/workspace/file-index';
import { chainsOf } from '../../core/workspace/kustomizations';
import { matchesIn, rangeOfFault } from '../../core/workspace/manifest-health';
import { placesOf, rangeAt } from '../../core/workspace/places';
import { editFor, type SourceEdit } from '../../core/workspace/source-edits';
import type { Annotations, Faults, Namesake, Sources } from '../../protocol/workspace';

interface Matched {
  live: LiveObject;
  candidates: Candidate[];
}

export function sourcesOf(index: FileIndex, { objects, findings, fixes, previewed }: Faults): Sources {
  const matched = new Map(objects.map((live) => [refKey(live.ref), { live, candidates: candidatesFor(index, live) }]));
  const of = (ref: ObjectRef | undefined): Matched[] => [(ref && matched.get(refKey(ref))) ?? []].flat();
  const manifests = previewed
    .flatMap(of)
    .flatMap(({ candidates }) => candidates.map(({ declaration }) => rangeAt({ declaration, path: ['kind'] })));
  return {
    fields: Object.fromEntries(
      findings.map(({ id, fields }) => [
        id,
        fields.flatMap((field) => of(field.object).flatMap((each) => placed(each, field))),
      ]),
    ),
    edits: Object.fromEntries(
      fixes.flatMap(({ id, changes }) => {
        const [only, ...others] = new Set(changes.flatMap(({ object }) => of(object)));
        const edits = only && others.length === 0 ? offered(index, only, changes) : undefined;
        return edits ? [[id, edits]] : [];
      }),
    ),
    manifests: distinct(manifests),
  };
}

export function annotationsOf(index: FileIndex, file: string, namesakes: readonly Namesake[]): Annotations {
  const result: Annotations = { checksum: checksumOf(index.text(file)), lenses: [], diagnostics: [] };
  for (const match of matchesIn(
    index,
    file,
    namesakes.map(({ live }) => live),
  )) {
    const { live, range, isSure } = match;
    const namesake = namesakes.find((each) => each.live === live);
    // The health of what may be another object is not shown at all.
    const { health, words } = isSure && namesake ? namesake : ({ health: 'unknown', words: '' } as const);
    result.lenses.push({ range, object: live.ref, health, words, isSure });
    for (const { field, cause, isError, summary } of namesake?.problems ?? []) {
      const place = rangeOfFault(file, match, field);
      if (place) result.diagnostics.push({ cause, isError, summary, range: place, object: live.ref });
    }
  }
  return result;
}

function placed({ live, candidates }: Matched, field: FaultyField): Sources['fields'][string] {
  const options = distinct(candidates.map((candidate) => placesOf(candidate, live, field)));
  const places = distinct(options.flat());
  const isSure = options.length === 1 && isLikely(candidates) && places.every(({ agreement }) => agreement === 'same');
  return places.length > 0 ? [{ isSure, places }] : [];
}

function offered(
  index: FileIndex,
  { live, candidates }: Matched,
  changes: readonly FieldChange[],
): Sources['edits'][string] | undefined {
  const options = distinct(
    candidates.map((candidate) => {
      const results = changes.map((change) => editFor(candidate, live, change));
      const edits = results.filter((each) => typeof each === 'object');
      // Half of a fix is none.
      if (
        results.includes(undefined) ||
        emptiesAParent(edits) ||
        edits.some((one, at) => edits.slice(0, at).some((other) => clash(one, other)))
      )
        return { edits: [] };
      return {
        edits: edits.map(({ site: { declaration }, range, text, description }) => ({
          file: declaration.file,
          checksum: checksumOf(declaration.text),
          range,
          text,
          description,
        })),
        note: sharingNote(index, edits),
      };
    }),
  );
  const offers = options.filter(({ edits }) => edits.length > 0);
  const isSure = options.length === 1 && isLikely(candidates);
  return offers.length > 0 ? { isSure, comesFirst: live.isManaged, offers } : undefined;
}

function isLikely(candidates: readonly Candidate[]): boolean {
  return candidates.some((each) => each.isPlaced || resembles(each));
}

function clash(one: SourceEdit, other: SourceEdit): boolean {
  if (one.site.declaration.file !== other.site.declaration.file) return false;
  const isInsertion = ({ range }: SourceEdit): boolean =>
    range.line === range.endLine && range.column === range.endColumn;
  const lastLine = ({ range }: SourceEdit): number =>
    range.endLine - Number(range.endLine > range.line && range.endColumn === 1);
  if (one.adds !== undefined && one.adds === other.adds) return true;
  const sharesLine = one.range.line <= lastLine(other) && other.range.line <= lastLine(one);
  if (isInsertion(one) && isInsertion(other)) return sharesLine && one.site.path.length !== other.site.path.length;
  return sharesLine && (!one.text || !other.text || one.range.column === other.range.column);
}

/** What is left would be null, which in a patch or a file of values also removes what lies beneath. */
function emptiesAParent(edits: readonly SourceEdit[]): boolean {
  const parents = edits.flatMap(({ text, site }) =>
    text ? [] : [valueAt(site.declaration.document.value, site.path.slice(0, -1))],
  );
  return parents.some((parent) => parents.filter((each) => each === parent).length >= Object.keys(parent ?? {}).length);
}

function sharingNote(index: FileIndex, edits: readonly SourceEdit[]): string | undefined {
  if (
    edits.some(
      ({ site: { declaration } }) => declaration.role === 'template' || /(?:^|\/)values\.ya?ml$/.test(declaration.file),
    )
  )
    return 'Each release that uses this file gets it, unless its own values differ.';
  const overlays = Math.max(0, ...edits.map(({ site }) => chainsOf(index, site.declaration.file).length));
  return overlays > 1 ? `This base is shared by ${counted(overlays, 'overlay')}.` : undefined;
}

function distinct<Item>(items: readonly Item[]): Item[] {
  return [...new Map(items.map((item) => [JSON.stringify(item), item])).values()];
}
