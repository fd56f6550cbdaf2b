// A workspace on disk beside a diagnosis, and what the editor would show of the two.
import { mkdtempSync, readFileSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join, relative } from 'node:path';
import { onTestFinished } from 'vitest';
import type { Source } from '../../src/app/source';
import { Assessment } from '../../src/app/views/assessment';
import { LiveObjects, namesakesOf } from '../../src/app/workspace/live-objects';
import { WorkspaceService } from '../../src/app/workspace/service';
import type { FileRange } from '../../src/core/model/workspace';
import { edited } from '../../src/core/workspace/text-edits';
import { writeFiles, type Files } from './files';
import { observe } from './rules/world';

export function assess(objects: object[], state = 'live'): Assessment {
  const source = { namespaces: [], contact: () => ({ state }), observations: () => observe(objects) };
  return new Assessment(source as unknown as Source);
}

export function workspaceOf(files: Files, assessment: Assessment) {
  const folder = mkdtempSync(join(tmpdir(), 'workspace-'));
  onTestFinished(() => rmSync(folder, { recursive: true }));
  writeFiles(folder, files);
  const service = new WorkspaceService();
  service.open([folder]);
  const live = new LiveObjects(() => assessment, { sendView() {}, forgetView() {} });
  const sources = () =>
    service.sourcesOf(
      live.faultsOf(
        assessment.diagnosis.findings.map(({ id }) => id),
        [],
      ),
    );
  const read = (file: string) =>
    readFileSync(file, 'utf8')
      .replace(/^\ufeff/, '')
      .replaceAll('\r\n', '\n');
  /** The file, and the text that the range takes of its first line. */
  const quoted = ({ file, range: { line, column, endLine, endColumn } }: FileRange) =>
    `${relative(folder, file)}:${line} ${read(file)
      .split('\n')
      [line - 1].slice(column - 1, line === endLine ? endColumn - 1 : undefined)}`;
  const offers = (title: RegExp) => Object.entries(sources().edits).find(([id]) => title.test(id))?.[1];
  return {
    folder,
    service,
    sources,
    offers,
    /** `values.yaml:3 32Mi`, after a `?` if it is only a candidate. */
    places: () =>
      Object.values(sources().fields)
        .flat()
        .flatMap(({ isSure, places }) => places.map((place) => `${isSure ? '' : '? '}${quoted(place)}`)),
    /** The files as each offer of that fix would leave them. */
    edited: (title: RegExp) =>
      (offers(title)?.offers ?? []).map(({ edits }) => {
        const texts: Files = {};
        for (const edit of edits.toReversed().sort((a, b) => b.range.line - a.range.line)) {
          const name = relative(folder, edit.file);
          texts[name] = edited(texts[name] ?? read(edit.file), edit);
        }
        return texts;
      }),
    /** Its lenses, then its diagnostics. */
    marks(this: void, name: string) {
      const file = join(folder, name);
      const { lenses, diagnostics } = service.annotate(file, namesakesOf(assessment, service.declaredIn(file)));
      return [
        ...lenses.map(
          ({ object, health, isSure }) => `${isSure ? health : 'may be'} ${object.namespace}/${object.name}`,
        ),
        ...diagnostics.map(({ cause, range }) => `${cause} ${quoted({ file, range })}`),
      ];
    },
  };
}
