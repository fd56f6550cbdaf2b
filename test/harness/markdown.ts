import MarkdownIt from 'markdown-it';
import { expect } from 'vitest';

/** Everything that a report may consist of. */
const OWN_MARKUP =
  /^(?:text|inline|code_inline|fence|(?:paragraph|strong|bullet_list|ordered_list|list_item)_(?:open|close))$/;

/** Parses it with HTML and bare links on, and fails on anything but our own few kinds of markup. */
export function assertInert(markdown: string) {
  const parser = new MarkdownIt({ html: true, linkify: true });
  parser.validateLink = () => true;
  const tokens = parser.parse(markdown, {}).flatMap((token) => [token, ...(token.children ?? [])]);
  const contents = (type: string) => tokens.filter((token) => token.type === type).map(({ content }) => content);
  expect(tokens.map(({ type }) => type).filter((type) => !OWN_MARKUP.test(type))).toEqual([]);
  // Outside code, GitHub and Slack read more than CommonMark does.
  for (const text of contents('text')) expect(text).not.toMatch(/[@#$<>*_~`|\\[\]&]|:[a-z_]+:/);
  // Slack reads these even in code, and ends a block at any three backticks.
  expect(markdown).not.toMatch(/<[!@#]|<\w+:|(?<![\p{L}\p{N}])@\w/u);
  for (const block of contents('fence')) expect(block).not.toContain('```');
  expect(markdown.replaceAll('\n', '')).not.toMatch(/[\p{Cc}\u2028-\u202e\u2066-\u2069]/u);
  return { tokens, blocks: contents('fence') };
}
