import type { JSX } from 'preact';
import type { Change } from '../core/model/finding';

export function Changes({ title, items }: { title: string; items: Change[] }): JSX.Element {
  const severalContainers = new Set(items.flatMap(({ container }) => container ?? [])).size > 1;
  return (
    <section>
      <h2>{title}</h2>
      <table class="changes">
        <tbody>
          {items.map(({ label, container, before, after }) => (
            <tr key={`${container}/${label}`}>
              <th scope="row">{severalContainers && container ? `${container}: ${label}` : label}</th>
              <td>
                {before === undefined ? <span class="muted">not set</span> : <del>{before}</del>}
                {' → '}
                {after === undefined ? <span class="muted">not set</span> : <ins>{after}</ins>}
              </td>
            </tr>
          ))}
        </tbody>
      </table>
    </section>
  );
}
