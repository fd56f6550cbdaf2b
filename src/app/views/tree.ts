import type { PodFacts } from '../../core/model/facts';
import { HEALTHS, isUnhealthy } from '../../core/model/health';
import { CLUSTER, refKey, type ObjectRef } from '../../core/model/ref';
import { compareText } from '../../core/util/collections';
import { oneLine } from '../../core/util/format';
import { ROOT_ID, type Row, type TreeFilter } from '../../protocol/tree';
import { abilitiesOf } from './abilities';
import type { Assessment, Standing } from './assessment';
import { clockTime } from './clock';
import { hoverOf } from './hover';
import { accessNotices, namespaceNotice, notice, unreadHover } from './notices';

/** With more failing namespaces than this, opening them all would bury the list. */
const MAX_OPENED_NAMESPACES = 8;

/** The sidebar's rows for one assessment. An id is its parent's id, `|`, and a key. */
export class TreeView {
  private readonly sourceId: string;

  constructor(
    private readonly assessment: Assessment,
    private readonly filter: TreeFilter,
  ) {
    // A filter reopens the tree, so that its matches can be seen.
    const { source, contact } = assessment;
    this.sourceId = encodeURIComponent([contact.state === 'recorded', source.label, filter.text].join(':'));
  }

  children(parentId: string): Row[] {
    if (parentId === ROOT_ID) return [this.sourceRow()];
    const [sourceId, namespace, ...keys] = parentId.split('|');
    if (sourceId !== this.sourceId) return [];
    if (namespace === undefined) return this.sourceChildren();
    const [kind, , name] = keys.at(-1)?.split('/') ?? [];
    return kind && name
      ? this.objectChildren(parentId, { kind, namespace, name })
      : this.namespaceChildren(parentId, namespace);
  }

  private sourceRow(): Row {
    const { source, contact, accessFaults } = this.assessment;
    const where = source.namespaces.length > 0 ? source.namespaces.join(', ') : 'all namespaces';
    const description =
      contact.state === 'recorded'
        ? `recorded ${clockTime(contact.at)}`
        : contact.state === 'lost'
          ? contact.confirmedAt
            ? `last confirmed ${clockTime(contact.confirmedAt)}`
            : 'not connected'
          : where;
    return {
      id: this.sourceId,
      type: contact.state === 'recorded' ? 'recording' : 'cluster',
      label: oneLine(source.label),
      description,
      health: accessFaults.length > 0 || contact.state === 'loading' ? 'unknown' : 'healthy',
      stale: contact.state === 'lost',
      children: 'open',
      object: CLUSTER,
      hover: unreadHover(this.assessment),
    };
  }

  private sourceChildren(): Row[] {
    const { source, topLevel, contact, world } = this.assessment;
    const expected = source.namespaces.length > 0 ? source.namespaces : [source.homeNamespace ?? []].flat();
    const isFiltering = this.filter.text !== '' || this.filter.problemsOnly;
    const notices = accessNotices(this.assessment, this.sourceId);
    const names = new Set(topLevel.keys());
    for (const name of expected) {
      const fault = this.assessment.namespaceFault(name);
      if (fault) notices.push(namespaceNotice(this.assessment, this.sourceId, fault));
      else if (world.covers('Pod', name)) names.add(name);
    }
    const clusterWide = unhealthyFirst(this.shown('').map((ref) => this.objectRow(`${this.sourceId}|`, ref)));
    const rows = [...names]
      .filter((name) => name !== '')
      .filter((name) => !isFiltering || this.shown(name).length > 0)
      .map((name) => this.namespaceRow(name));
    const rank = (row: Row): number => (isUnhealthy(row.health) ? 0 : row.label === source.homeNamespace ? 1 : 2);
    rows.sort((a, b) => rank(a) - rank(b) || compareText(a.label, b.label));
    rows.forEach((row, index) => {
      const isOfInterest = index < MAX_OPENED_NAMESPACES && (isUnhealthy(row.health) || this.filter.text !== '');
      if (isOfInterest || rows.length === 1 || row.label === source.homeNamespace) row.children = 'open';
    });
    const all = [...notices, ...clusterWide, ...rows];
    if (all.length > 0 || contact.state === 'loading') return all;
    if (this.filter.text) return [notice(this.sourceId, 'Nothing matches', 'idle', 'clearFilter')];
    return [
      this.filter.problemsOnly
        ? notice(this.sourceId, 'No problems', 'healthy', 'showAll')
        : this.emptyNotice(this.sourceId),
    ];
  }

  private namespaceRow(name: string): Row {
    const members = this.assessment.topLevel.get(name) ?? [];
    const healths = members.map((ref) => this.assessment.of(ref).health);
    const failing = healths.filter(isUnhealthy).length;
    return {
      id: `${this.sourceId}|${name}`,
      type: 'namespace',
      label: oneLine(name),
      description: failing > 0 ? `${failing} of ${members.length} failing` : '',
      health: HEALTHS.find((health) => healths.includes(health)) ?? 'idle',
      stale: this.isStale(),
      children: 'closed',
      object: { kind: 'Namespace', name },
    };
  }

  private namespaceChildren(parentId: string, namespace: string): Row[] {
    const rows = this.shown(namespace).map((ref) => this.objectRow(parentId, ref));
    return rows.length > 0 || this.isStale() ? unhealthyFirst(rows) : [this.emptyNotice(parentId)];
  }

  private emptyNotice(parentId: string): Row {
    const { contact, source } = this.assessment;
    const action = contact.state !== 'recorded' && source.namespaces.length > 0 ? 'chooseNamespaces' : undefined;
    return notice(parentId, 'No workloads', 'idle', action);
  }

  private objectChildren(parentId: string, ref: ObjectRef): Row[] {
    const pod = this.assessment.world.pod(ref);
    if (pod) return this.containerRows(parentId, pod);
    const rows = this.members(ref).map((member) => this.objectRow(parentId, member));
    const failing = rows.filter(({ health }) => isUnhealthy(health));
    return unhealthyFirst(this.filter.problemsOnly && failing.length > 0 ? failing : rows);
  }

  private members(ref: ObjectRef): ObjectRef[] {
    const { world } = this.assessment;
    if (ref.kind === 'Pod' || !this.assessment.runsPods(ref)) return [];
    return (ref.kind === 'CronJob' ? world.jobsOf(ref) : world.podsOf(ref)).map((member) => member.ref);
  }

  private objectRow(parentId: string, ref: ObjectRef): Row {
    const standing = this.assessment.of(ref);
    return {
      ...this.stated(standing),
      id: `${parentId}|${refKey(ref)}`,
      type: ref.kind === 'Pod' ? 'pod' : this.assessment.runsPods(ref) ? 'rollout' : 'object',
      label: oneLine(ref.name),
      children: this.assessment.world.pod(ref) || this.members(ref).length > 0 ? 'closed' : 'none',
      object: ref,
      abilities: this.abilities(ref),
      hover: hoverOf(this.assessment, ref, standing),
    };
  }

  private containerRows(parentId: string, pod: PodFacts): Row[] {
    const abilities = this.abilities(pod.ref);
    return pod.containers.map((container) => {
      const standing = this.assessment.ofContainer(pod, container);
      const role = container.role === 'app' ? '' : ` · ${container.role}`;
      return {
        ...this.stated({ ...standing, words: standing.words + role }),
        id: `${parentId}|container:${container.name}`,
        type: 'container',
        label: oneLine(container.name),
        children: 'none',
        object: pod.ref,
        abilities,
        hover: hoverOf(this.assessment, pod.ref, standing, container),
      };
    });
  }

  private stated({ health, words, root }: Standing): Pick<Row, 'health' | 'description' | 'stale' | 'hasFix'> {
    return { health, description: oneLine(words), stale: this.isStale(), hasFix: !!root?.fixes.length };
  }

  private abilities(ref: ObjectRef): Row['abilities'] {
    const { contact, world } = this.assessment;
    return contact.state === 'live' ? abilitiesOf(world, ref) : undefined;
  }

  private isStale(): boolean {
    return this.assessment.contact.state === 'lost';
  }

  private shown(namespace: string): ObjectRef[] {
    const terms = this.filter.text.toLowerCase().split(/\s+/).filter(Boolean);
    return (this.assessment.topLevel.get(namespace) ?? []).filter((ref) => {
      const { health, words, root } = this.assessment.of(ref);
      if (this.filter.problemsOnly && !isUnhealthy(health)) return false;
      if (terms.length === 0) return true;
      const names = this.members(ref).map(({ name }) => name);
      const text = [ref.kind, namespace, ref.name, words, root?.cause, ...names].join(' ').toLowerCase();
      return terms.every((term) => text.includes(term));
    });
  }
}

/** Errors and warnings rank alike, so that a row keeps its place through a crash loop. */
function unhealthyFirst(rows: Row[]): Row[] {
  return rows.sort(
    (a, b) => Number(isUnhealthy(b.health)) - Number(isUnhealthy(a.health)) || compareText(a.label, b.label),
  );
}
