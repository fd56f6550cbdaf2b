import { render, type JSX } from 'preact';
import type { Drawing, ToWebview } from '../protocol/panel';
import { Diagnosis } from './diagnosis';
import { Explanation } from './explanation';
import { Headline } from './headline';
import { keep, send } from './host';
import { SurroundingsContext } from './surroundings';
import { Timing } from './timing';
import { Trace } from './trace';

const root = document.getElementById('root') ?? document.body;

function Content({ content }: { content: ToWebview }): JSX.Element {
  switch (content.type) {
    case 'diagnosis':
      return <Diagnosis view={content.view} />;
    case 'text':
      return <Explanation view={content.view} />;
    case 'timing':
      return <Timing view={content.view} />;
    case 'trace':
      return <Trace view={content.view} />;
    case 'notice':
      return (
        <main class="alone">
          <Headline health="unknown" text={content.text} />
        </main>
      );
  }
}

window.addEventListener('message', ({ data }: MessageEvent<Drawing | { type: 'copied' | 'ping' }>) => {
  if (!('content' in data)) {
    if (data.type === 'ping') send({ type: 'pong' });
    return;
  }
  keep(data.kept);
  render(
    <SurroundingsContext.Provider value={data.surroundings}>
      <Content content={data.content} />
    </SurroundingsContext.Provider>,
    root,
  );
});
// Or the first drawing would come without its icons.
void document.fonts.load('1em codicon');
send({ type: 'ready' });
