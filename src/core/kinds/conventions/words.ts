// The words that controllers use for their state. No API fixes them, so each is matched within a longer name.

/** `InstallFailed`, `install_failed` and `INSTALL-FAILED` all become `install failed`. */
export function wordsOf(name: string): string {
  return name
    .replace(/([a-z\d])([A-Z])|([A-Z])([A-Z][a-z])/g, '$1$3 $2$4')
    .replace(/[_-]+/g, ' ')
    .toLowerCase();
}

const FAILURE =
  /\b(?:fail(?:ed|ures?|ing|s)?|err(?:ors?|ored)?|exception|degraded|faulted|unhealthy|invalid|crash\w*|back ?off|broken|lost|rejected|denied|forbidden|refused|unauthori[sz]ed|aborted|unrecoverable|unreachable|unschedulable|unsupported|stalled|stuck|timed out|exceeded|exhausted|conflict(?:ed)?|misconfigured|expired|corrupt\w*|critical|fatal|unable|cannot|can't|could not|couldn't|insufficient|non ?compliant)\b/;
/** What a status says to deny a failure, or to give its limit. */
const NO_FAILURE =
  /\b(?:no|not|non|without|zero|0|on|ignore|allow) (?:\w+ )?(?:fail\w*|err\w*|conflict\w*|degraded|stalled|expired|exceeded)\b|\b(?:fail\w*|errors?)(?:: ?|=)(?:0|false|none|<nil>)(?!\w)|\bfail(?:ing|ed)? over\b|\bfailure (?:domains?|policy|threshold)\b/g;
const ABSENCE =
  /\b(?:not ready|unavailable|not available|no \w+ available|not found|not created|missing|down|offline|disconnected|red|timeout)\b/;
const PROGRESS =
  /\b(?!missing|nothing|warning|running|failing|binding|string|setting\b(?! up)|existing|matching|thing|during)[a-z]{3,}ing\b|\b(?:progress|wait|init|new|requested|scheduled|queued|started|not yet|dependenc(?:y|ies) not ready|rollout|restart|upgrade|switchover|failover)\b/;
const SUSPENSION =
  /\b(?:paused?|suspend(?:ed)?|hibernat\w+|stopped|halted|disabled|sleeping|inactive|cancell?ed|skipped|scaled (?:down|to zero)|no traffic)\b/;
const SUCCESS =
  /^(?:ready|running|active|available|healthy|green|ok|succe\w+|completed?|done|bound|synced|deployed|installed|valid|provisioned|established|applied|online|up to date|true)$|\bhealthy\b/;

/** For a reason, a phase or a message. */
export function saysFailure(text: string): boolean {
  return FAILURE.test(wordsOf(text).replace(NO_FAILURE, ''));
}

/** It is not there or does not serve, which a start shows too. */
export function saysAbsence(name: string): boolean {
  return ABSENCE.test(wordsOf(name));
}

export function saysProgress(name: string): boolean {
  return PROGRESS.test(wordsOf(name));
}

export function saysSuspension(name: string): boolean {
  return SUSPENSION.test(wordsOf(name));
}

export function saysSuccess(name: string): boolean {
  return SUCCESS.test(wordsOf(name)) && !/\bnot\b/.test(wordsOf(name));
}

/**
 * What a condition's type means when it is True. `overall` speaks for the whole object and `part` for one step or
 * member of it.
 */
export type Polarity = 'overall' | 'part' | 'failure' | 'progress' | 'suspension';

const OVERALL =
  /^(?:ready|available|healthy|synced|succeeded|successful|reconciled|reconcile success|accepted|programmed|resolved refs|admitted|valid|established|names accepted|installed|released|deployed|applied)$/;
const PART =
  /\b(?:ready|available|healthy|synced|succe\w+|reconciled|accepted|valid(?:ated)?|installed|deployed|applied|resolved|created|completed?|connected|reachable|verified|provisioned|initialized|running|ok|archiving|operation)$/;

const ASIDE = /\b(?:warnings?|allowed|policy|enabled|(?:update|upgrade) available)$/;

/** A type of no known meaning is a step that failed if `unmetReason`, its reason for not being True, says so. */
export function polarityOf(type: string, unmetReason = ''): Polarity | undefined {
  const words = wordsOf(type.slice(type.lastIndexOf('/') + 1));
  if (OVERALL.test(words)) return 'overall';
  if (/\b(?:paused|suspended|hibernat\w+|stopped)$/.test(words)) return 'suspension';
  if (/^no\b.*\b(?:errors?|failures?|conflicts?)$|\bnot (?:degraded|failed)$/.test(words)) return 'part';
  if (ASIDE.test(words)) return undefined;
  if (/\b(?:not ready|unavailable|missing|not found|fallback|terminal|recoverable)$/.test(words)) return 'failure';
  if (PART.test(words) && !/\bnot\b/.test(words)) return 'part';
  if (saysFailure(type) || words.startsWith('too many ')) return 'failure';
  if ((saysFailure(unmetReason) || unmetReason.endsWith('NotFound')) && words !== 'progressing') return 'part';
  return /^(?:reconciling|progressing|issuing|pending|creating|updating|upgrading|provisioning|initializing)$/.test(
    words,
  )
    ? 'progress'
    : undefined;
}
