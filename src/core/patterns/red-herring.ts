import type { Sign } from './message-pattern';

/** A line that looks alarming, and that people chase in vain. */
export interface RedHerring {
  sign: Sign;
  note: string;
  detail: string;
}
