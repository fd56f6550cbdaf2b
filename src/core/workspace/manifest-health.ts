// Which live objects a manifest stands for. A name is not enough: every environment has its `web`.
import type { TextRange } from '../model/origin';
import { distinctRefs, type ObjectRef } from '../model/ref';
import type { FaultyField, LiveObject } from '../model/workspace';
import { candidatesFor, innerChains, manifestsIn, refThrough, type Candidate } from './candidates';
import { resembles } from './comparison';
import type { Declaration } from './fields';
import type { FileIndex } from './file-index';
import { chainsOf, stepsOf } from './kustomizations';
import { placesOf } from './places';

export interface ManifestMatch {
  live: LiveObject;
  /** Of its `kind`. */
  range: TextRange;
  isSure: boolean;
  candidates: Candidate[];
}

/** A key or a value that starts with a template's action, as Jinja's and Go's do. */
const TEMPLATED = /^[ \t-]*(?:[\w./-]+: +)?\{[{%]/m;

/** As each overlay names them. */
export function declaredIn(index: FileIndex, file: string): ObjectRef[] {
  return distinctRefs(declarationsOf(index, file).flatMap((declaration) => refsOf(index, declaration)));
}

export function matchesIn(index: FileIndex, file: string, objects: readonly LiveObject[]): ManifestMatch[] {
  return declarationsOf(index, file).flatMap((declaration) => {
    const refs = refsOf(index, declaration);
    const matches = objects
      .filter(({ ref }) => refs.some((each) => mayName(each, ref)))
      .flatMap((live) => {
        const candidates = candidatesFor(index, live);
        const own = candidates.filter((each) => isSameDeclaration(each.declaration, declaration));
        const isAlone = own.length === candidates.length;
        return own.length > 0 ? { live, candidates, isAlone, isPlaced: own.some((each) => each.isPlaced) } : [];
      });
    const alike = matches.filter(({ candidates }) => candidates.some(resembles));
    const { range } = declaration.document.placeOf(['kind']);
    return matches.map((match) => {
      const { live, candidates, isAlone, isPlaced } = match;
      return { live, range, candidates, isSure: isAlone && (isPlaced || (alike.length === 1 && alike[0] === match)) };
    });
  });
}

/** Only where the file has the very value that fails, whichever candidate is the source. */
export function rangeOfFault(file: string, match: ManifestMatch, field: FaultyField): TextRange | undefined {
  const places = match.candidates.map((candidate) => placesOf(candidate, match.live, field)[0]);
  const isCertain = match.isSure && places.every((place) => place?.file === file && place.agreement === 'same');
  return isCertain ? places[0]?.range : undefined;
}

export function mayName(declared: ObjectRef, { kind, namespace, name }: ObjectRef): boolean {
  const isHere = !declared.namespace || !namespace || declared.namespace === namespace;
  return declared.kind === kind && declared.name === name && isHere;
}

function isSameDeclaration(one: Declaration, other: Declaration): boolean {
  const lineOf = ({ document }: Declaration): number => document.placeOf(['kind']).range.line;
  return one.file === other.file && lineOf(one) === lineOf(other);
}

function declarationsOf(index: FileIndex, file: string): Declaration[] {
  const isBase = chainsOf(index, file).some(({ length }) => length > 0);
  return TEMPLATED.test(index.text(file)) ? [] : manifestsIn(index, file, isBase);
}

function refsOf(index: FileIndex, declaration: Declaration): ObjectRef[] {
  return chainsOf(index, declaration.file)
    .flatMap((chain) => [chain, ...innerChains(chain)])
    .flatMap((chain) => refThrough(declaration, stepsOf(index, chain)) ?? []);
}
