// The columns of `kubectl get` for kinds other than pods and events, and the fields that they show.
import type { JsonObject } from '../../util/json';
import { addressesOf, given, ipOrNothing, items, labelsOf } from './values';

export type Cells = Partial<Record<string, string>>;

export interface TableKind {
  kind: string;
  /** Columns that together tell it from every kind after it. */
  columns: readonly string[];
  /** The whole header, where add-ons' kinds and custom columns have those too. */
  header?: RegExp;
  /** False for a row whose values are not those that kubectl prints in these columns. */
  fits?(cells: Cells): boolean;
  /** For rows that are unmistakable without their header: its groups are the columns. */
  bareRow?: RegExp;
  fields(cells: Cells): JsonObject;
}

function fraction(text: string | undefined): [ready: number, of: number] {
  const [ready = 0, of = 0] = (text ?? '').split('/').map(Number);
  return [ready, of];
}

function selectorOf({ SELECTOR }: Cells): Record<string, string> | undefined {
  return SELECTOR === undefined ? undefined : labelsOf(items(SELECTOR));
}

export const TABLE_KINDS: readonly TableKind[] = [
  {
    kind: 'DaemonSet',
    columns: ['DESIRED', 'NODE SELECTOR'],
    fields: (cells) => ({
      status: {
        desiredNumberScheduled: Number(cells.DESIRED),
        currentNumberScheduled: Number(cells.CURRENT),
        numberReady: Number(cells.READY),
        updatedNumberScheduled: Number(cells['UP-TO-DATE']),
        numberAvailable: Number(cells.AVAILABLE),
      },
    }),
  },
  {
    kind: 'Deployment',
    columns: ['UP-TO-DATE', 'AVAILABLE'],
    header: /NAME (?:READY|DESIRED CURRENT) UP-TO-DATE AVAILABLE/,
    fits: ({ READY, DESIRED }) => /^\d+\/\d+$/.test(READY ?? `0/${DESIRED}`),
    bareRow:
      /^(?:(?<NAMESPACE>[a-z\d-]+)\s+)?(?<NAME>(?:deployment\.apps\/)?[a-z\d.-]+)\s+(?<READY>\d+\/\d+)\s+(?<UPDATED>\d+)\s+(?<AVAILABLE>\d+)\s+(?<AGE>\d+[smhdy]\w*)(?:\s|$)/,
    fields(cells) {
      const [ready, desired] = cells.READY ? fraction(cells.READY) : [Number(cells.AVAILABLE), Number(cells.DESIRED)];
      const updatedReplicas = Number(cells['UP-TO-DATE'] ?? cells.UPDATED);
      const replicas = Number(cells.CURRENT ?? Math.max(ready, updatedReplicas));
      return {
        spec: { replicas: desired },
        status: { replicas, updatedReplicas, readyReplicas: ready, availableReplicas: Number(cells.AVAILABLE) },
      };
    },
  },
  {
    kind: 'ReplicaSet',
    columns: ['DESIRED', 'CURRENT', 'READY'],
    header: /NAME DESIRED CURRENT READY(?: AGE|$)/,
    fits: ({ READY = '' }) => /^\d+$/.test(READY),
    fields: ({ DESIRED, CURRENT, READY }) => ({
      spec: { replicas: Number(DESIRED) },
      status: { replicas: Number(CURRENT), readyReplicas: Number(READY) },
    }),
  },
  {
    kind: 'Job',
    columns: ['COMPLETIONS', 'DURATION'],
    fields({ COMPLETIONS, STATUS }) {
      const [succeeded, completions] = fraction(COMPLETIONS);
      const type = STATUS ?? (succeeded >= completions ? 'Complete' : 'Running');
      return { spec: { completions }, status: { succeeded, conditions: [{ type, status: 'True', reason: type }] } };
    },
  },
  {
    kind: 'Service',
    columns: ['CLUSTER-IP', 'PORT(S)'],
    bareRow:
      /^(?:(?<NAMESPACE>[a-z\d-]+)\s+)?(?<NAME>[a-z\d/-]+)\s+(?<TYPE>ClusterIP|NodePort|LoadBalancer)\s+(?<CLUSTER_IP>[\d.]+|None)\s+\S+\s+(?<PORTS>\d\S*)/,
    fields: (cells) => ({
      spec: {
        clusterIP: ipOrNothing(cells['CLUSTER-IP'] ?? cells.CLUSTER_IP),
        externalName: cells.TYPE === 'ExternalName' ? cells['EXTERNAL-IP'] : undefined,
        selector: selectorOf(cells),
        ports: items(cells['PORT(S)'] ?? cells.PORTS).map((port) => ({
          port: parseInt(port),
          protocol: port.split('/')[1],
        })),
      },
    }),
  },
  {
    kind: 'Endpoints',
    columns: ['ENDPOINTS', 'AGE'],
    fields: ({ ENDPOINTS }) => ({ subsets: [{ addresses: addressesOf(ENDPOINTS) }] }),
  },
  {
    kind: 'APIService',
    columns: ['SERVICE', 'AVAILABLE'],
    bareRow: /^(?<NAME>v\d\w*\.[a-z\d.-]+)\s+(?<SERVICE>[a-z\d-]+\/[a-z\d-]+)\s+(?<AVAILABLE>True|False \(\w+\))/,
    fields({ SERVICE = '', AVAILABLE = '' }) {
      const [namespace, name] = SERVICE.split('/');
      const [status, reason] = AVAILABLE.split(/[ ()]+/);
      return {
        spec: { service: { namespace, name } },
        status: { conditions: [{ type: 'Available', status, reason }] },
      };
    },
  },
  {
    kind: 'Node',
    columns: ['STATUS', 'VERSION', 'ROLES'],
    header: /NAME STATUS (?:ROLES|AGE)/,
    bareRow:
      /^(?<NAME>[\w.-]+)\s+(?<STATUS>(?:Not)?Ready(?:,SchedulingDisabled)?)\s+(?:\S+\s+)?(?<AGE>\d\w+)(?:\s+v1\.\d|$)/,
    fields: ({ STATUS = '', 'INTERNAL-IP': address }) => ({
      spec: { unschedulable: STATUS.includes('SchedulingDisabled') },
      status: {
        conditions: [{ type: 'Ready', status: STATUS.startsWith('Ready') ? 'True' : 'False' }],
        addresses: given(address) && [{ type: 'InternalIP', address }],
      },
    }),
  },
  {
    kind: 'ResourceQuota',
    columns: ['REQUEST', 'LIMIT'],
    fields({ REQUEST, LIMIT }) {
      const rows = [...`${REQUEST}, ${LIMIT}`.matchAll(/([\w./-]{1,200}): (\w+)\/(\w+)/g)];
      const column = (index: number): JsonObject => Object.fromEntries(rows.map((row) => [row[1] ?? '', row[index]]));
      return { status: { used: column(2), hard: column(3) } };
    },
  },
  { kind: 'ServiceAccount', columns: ['SECRETS'], fields: () => ({}) },
  // Since 1.35 its table has only names and ages, so the command or the row has to say that it is one.
  { kind: 'ServiceAccount', columns: [], fields: () => ({}) },
  { kind: 'Secret', columns: ['TYPE', 'DATA'], fields: ({ TYPE }) => ({ type: TYPE }) },
  { kind: 'ConfigMap', columns: ['DATA'], fields: () => ({}) },
  {
    // Many kinds have these columns, so the command or the row has to say that it is one.
    kind: 'StatefulSet',
    columns: [],
    fits: ({ READY = '' }) => READY.includes('/'),
    fields({ READY }) {
      const [ready, replicas] = fraction(READY);
      return {
        metadata: { generation: 1 },
        spec: { replicas },
        status: {
          observedGeneration: 1,
          readyReplicas: ready,
          availableReplicas: ready,
          updatedReplicas: replicas,
          replicas,
        },
      };
    },
  },
];
