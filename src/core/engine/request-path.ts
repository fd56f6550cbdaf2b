// The report of a trace: its hops, and a finding for each that fails.
import type { Check, Fault } from '../analysis/request-path/checks';
import { containerChecks } from '../analysis/request-path/container-checks';
import type { RequestPath } from '../analysis/request-path/layout';
import type { PathResults } from '../analysis/request-path/results';
import {
  dnsChecks,
  endpointChecks,
  policyChecks,
  portChecks,
  routeChecks,
  serviceChecks,
} from '../analysis/request-path/service-checks';
import { withCommands } from '../fixes/command';
import { setServicePort } from '../fixes/service-port';
import type { PodFacts } from '../model/facts';
import type { Evidence, Finding } from '../model/finding';
import { HOP_LABELS, type Hop } from '../model/hop';
import { refKey, sameRef } from '../model/ref';
import { hopWords } from '../report/hops';
import { onceForEachWorld } from '../world/once';
import type { World } from '../world/world';
import { Diagnosis } from './diagnose';

export interface TestedPath {
  path: RequestPath;
  results: PathResults;
}

const findingsOfRules = onceForEachWorld((world) => new Diagnosis(world).findings);

export function judgePaths(
  world: World,
  paths: readonly TestedPath[],
  caller: PodFacts | undefined,
): { hops: Hop[]; findings: Finding[] } {
  const hops: Hop[] = [];
  const findings = new Map<string, Finding>();
  for (const { path, results } of paths) {
    const checks = checksOf(world, path, results, caller);
    const hasRoot = checks.some(({ fault }) => fault && !fault.isSymptom);
    // Of symptoms alone, the innermost explains the others.
    const innermost =
      checks.findLast(({ type, fault }) => fault && type !== 'container') ?? checks.find(({ fault }) => fault);
    for (const check of checks) {
      const { type, name, detail, testedFrom, fault, isUntested } = check;
      const isRoot = !!fault && (hasRoot ? !fault.isSymptom : check === innermost);
      const state = isRoot ? 'failed' : fault ? 'affected' : isUntested ? 'untested' : 'ok';
      const hop: Hop = { path: path.name, type, name, state, detail, testedFrom };
      hops.push(hop);
      if (!isRoot) continue;
      const finding = findingOf(world, fault, hop);
      const same = findings.get(finding.id);
      hop.cause = finding.cause;
      findings.set(finding.id, same ? { ...same, evidence: [...same.evidence, evidenceOf(hop)] } : finding);
    }
  }
  return { hops, findings: [...findings.values()] };
}

function checksOf(world: World, path: RequestPath, results: PathResults, caller: PodFacts | undefined): Check[] {
  const port = portChecks(path, results);
  const policies = policyChecks(world, results, caller);
  const isExplained = [...port, ...policies].some(({ fault }) => fault && !fault.isSymptom);
  return [
    ...routeChecks(path),
    ...dnsChecks(path, results, caller),
    ...serviceChecks(path, results),
    ...port,
    ...endpointChecks(world, path),
    ...policies,
    ...results.targets.flatMap((each) => containerChecks(world, path, each, isExplained)),
  ];
}

function findingOf(world: World, fault: Fault, hop: Hop): Finding {
  const { cause, subject, certainty = 'confirmed', summary, toSettle, named, retarget } = fault;
  const isNamed = (finding: Finding): boolean =>
    !!named?.causes.includes(finding.cause) &&
    finding.evidence.some(({ origin }) => origin?.type === 'field' && sameRef(origin.object, named.cites));
  const byRule = named && findingsOfRules(world).find(isNamed);
  if (byRule) return { ...byRule, severity: 'error', causedBy: null };
  const fix = retarget ? setServicePort(retarget.service, retarget.index, 'targetPort', retarget.port) : fault.fix;
  return {
    id: `${cause}:${subject ? refKey(subject) : ''}`,
    cause,
    severity: 'error',
    certainty,
    subject,
    pods: [],
    brief: `the way to ${hop.path} fails at: ${HOP_LABELS[hop.type]}`,
    summary,
    causedBy: null,
    evidence: [evidenceOf(hop)],
    toSettle,
    fixes: [withCommands(fix, world.observations)],
  };
}

function evidenceOf(hop: Hop): Evidence {
  return { text: hopWords(hop), origin: hop.testedFrom ? { type: 'request', url: hop.name } : undefined };
}
