import type { JSX } from 'preact';
import type { UsageView } from '../protocol/panel';

const NEAR_LIMIT = 0.9;

export function Usage({ title, rows }: UsageView): JSX.Element {
  return (
    <section>
      <h2>{title}</h2>
      <table class="usage">
        <tbody>
          {rows.map(({ label, pod, figures, note, share }) => (
            <tr key={label} title={`Pod ${pod}`}>
              <th scope="row">{label}</th>
              <td>{share !== undefined && <Bar label={label} figures={figures} share={share} />}</td>
              <td>
                {figures}
                {note && <span class="muted">, {note}</span>}
              </td>
            </tr>
          ))}
        </tbody>
      </table>
    </section>
  );
}

/** The track's end is the limit. */
function Bar({ label, figures, share }: { label: string; figures: string; share: number }): JSX.Element {
  const filled = Math.min(100, Math.round(share * 100));
  return (
    <svg
      class={share >= NEAR_LIMIT ? 'gauge near' : 'gauge'}
      role="meter"
      aria-label={label}
      aria-valuemin={0}
      aria-valuemax={100}
      aria-valuenow={filled}
      aria-valuetext={figures}
    >
      <rect class="track" width="100%" height="100%" />
      <rect class="used" width={`${filled}%`} height="100%" />
    </svg>
  );
}
