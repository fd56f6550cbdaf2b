import * as vscode from 'vscode';
import { capitalized } from '../../core/util/format';
import type { TextFindingView } from '../../protocol/panel';
import { roleOfFirst } from '../../protocol/role';
import { causeLink, OPEN_CAUSE } from '../cause-link';
import { inertMarkdown } from '../plain-text';
import { findingOf, markAt, type MarkedLines } from './marked';
import { grouped } from './wording';

/** The only command that it may run opens the reference; and all that comes from the text is escaped. */
export function hoverAt(marked: MarkedLines, { line }: vscode.Position): vscode.Hover | undefined {
  const { mark, isRepeat } = markAt(marked, line) ?? {};
  if (!mark) return undefined;
  const found = findingOf(marked.view, mark.findingId);
  const paragraphs = found
    ? aboutFinding(found.finding, found.chain, mark.role === 'evidence')
    : [`**${inertMarkdown(capitalized(mark.note))}**`, inertMarkdown(mark.detail ?? '')];
  if (mark.count > 1)
    paragraphs.push(`Seen ${grouped(mark.count)} times${isRepeat ? `, and noted at line ${mark.range.line}` : ''}.`);
  const markdown = new vscode.MarkdownString(paragraphs.join('\n\n'));
  markdown.isTrusted = { enabledCommands: [OPEN_CAUSE] };
  return new vscode.Hover(markdown, marked.document.lineAt(line).range);
}

function aboutFinding(finding: TextFindingView, chain: TextFindingView[], isEvidence: boolean): string[] {
  const { summary, certainty, cause, toSettle } = finding;
  const [root = finding] = chain;
  const role = isEvidence ? 'Evidence' : finding === root ? roleOfFirst(finding) : 'Symptom';
  const links = chain.map((link) =>
    link === finding ? `**${inertMarkdown(link.brief)}**` : inertMarkdown(link.brief),
  );
  const [fix] = root.fixes;
  return [
    `**${role}** · ${certainty} · ${causeLink(`\`${cause}\``, cause)}`,
    inertMarkdown(summary),
    chain.length > 1 ? `Chain: ${links.join(' → ')}` : '',
    fix ? `Fix: ${inertMarkdown(fix.title)}` : '',
    toSettle ? `To be sure: ${inertMarkdown(toSettle)}` : '',
  ].filter(Boolean);
}
