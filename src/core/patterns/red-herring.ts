import type { MessagePattern } from './message-pattern';

/** A line that looks alarming, and that people chase in vain. */
export interface RedHerring {
  pattern: MessagePattern;
  note: string;
  detail: string;
}
