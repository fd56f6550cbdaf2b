import type { JSX } from 'preact';

export function Gaps({ title, gaps }: { title: string; gaps: readonly string[] }): JSX.Element | null {
  if (gaps.length === 0) return null;
  return (
    <section>
      <h2>{title}</h2>
      <ul class="gaps">
        {gaps.map((gap) => (
          <li key={gap}>{gap}</li>
        ))}
      </ul>
    </section>
  );
}
