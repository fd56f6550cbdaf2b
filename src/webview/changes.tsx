import type { JSX } from 'preact';
import type { ChangesView } from '../protocol/panel';
import { Evidence } from './chain';
import { send } from './host';

export function Changes({
  title,
  items,
  canCompare,
}: Omit<ChangesView, 'workload'> & { canCompare?: boolean }): JSX.Element {
  const severalContainers = new Set(items.flatMap(({ container }) => container ?? [])).size > 1;
  return (
    <section>
      <h2>{title}</h2>
      <table class="changes">
        <tbody>
          {items.map(({ label, container, before, after, quotedBy }) => (
            <tr key={`${container}/${label}`}>
              <th scope="row">{severalContainers && container ? `${container}: ${label}` : label}</th>
              <td>
                {before === undefined ? (
                  <span class="muted">not set</span>
                ) : (
                  <del>
                    <Value text={before} other={after} />
                  </del>
                )}
                {' → '}
                {after === undefined ? (
                  <span class="muted">not set</span>
                ) : (
                  <ins>
                    <Value text={after} other={before} />
                  </ins>
                )}
                {quotedBy && (
                  <ul class="evidence">
                    <Evidence evidence={quotedBy} />
                  </ul>
                )}
              </td>
            </tr>
          ))}
        </tbody>
      </table>
      {canCompare && (
        <button class="link" onClick={() => send({ type: 'openDiff' })}>
          Compare the two revisions
        </button>
      )}
    </section>
  );
}

/** Marks the part that differs, since `10` and `1O` look alike. */
function Value({ text, other = '' }: { text: string; other?: string }): JSX.Element {
  const [mine, theirs] = [Array.from(text), Array.from(other)];
  let start = 0;
  while (start < mine.length && mine[start] === theirs[start]) start++;
  let tail = 0;
  while (start + tail < Math.min(mine.length, theirs.length) && mine.at(-1 - tail) === theirs.at(-1 - tail)) tail++;
  const end = mine.length - tail;
  if (start + tail === 0) return <>{text}</>;
  return (
    <>
      {mine.slice(0, start).join('')}
      <mark>{mine.slice(start, end).join('')}</mark>
      {mine.slice(end).join('')}
    </>
  );
}
