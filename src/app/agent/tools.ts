// VS Code needs the tools in package.json, so that is their one definition.
import { contributes } from '../../../package.json';
import { InputError } from '../../core/model/input-error';
import { listed } from '../../core/util/format';
import { isObject } from '../../core/util/json';

export interface Tool {
  name: string;
  title: string;
  description: string;
  inputSchema: { properties: Partial<Record<string, { description: string }>>; required?: string[] };
}

/** Each is a string, and an empty one counts as absent. */
export type ToolInput = Partial<
  Record<'target' | 'namespace' | 'context' | 'since' | 'container' | 'filter' | 'text' | 'path' | 'duration', string>
>;

export const TOOLS: readonly Tool[] = contributes.languageModelTools.map((tool) => ({
  name: tool.name.replace('watchglass_', ''),
  title: tool.displayName,
  description: tool.modelDescription,
  inputSchema: tool.inputSchema,
}));

/** VS Code does not hold a call to its schema. An unknown name must not pass as if it had been obeyed. */
export function inputOf(name: string, input: unknown): ToolInput {
  const tool = TOOLS.find((each) => each.name === name);
  if (!tool) throw new InputError(`There is no tool "${name}"`);
  const { properties, required = [] } = tool.inputSchema;
  const given = Object.entries(isObject(input) ? input : {}).filter(([, value]) => value !== '' && value !== null);
  for (const [key, value] of given) {
    if (!Object.hasOwn(properties, key))
      throw new InputError(`${name} takes ${listed(Object.keys(properties))}, and no ${key}`);
    if (typeof value !== 'string') throw new InputError(`${key} must be a string`);
  }
  const missing = required.find((key) => !given.some(([each]) => each === key));
  if (missing) throw new InputError(`${name} needs ${missing}`);
  return Object.fromEntries(given);
}
