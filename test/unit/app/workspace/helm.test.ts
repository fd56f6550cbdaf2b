import { expect, test } from 'vitest';
import { BY_HELM, cluster, LIMITED, RAISE } from '../../../harness/rules/declared';
import { workspaceOf } from '../../../harness/workspace';

const BLOCK = `{{- with .Values.resources }}
          resources:
            {{- toYaml . | nindent 12 }}
          {{- end }}`;
const VALUES = `image: { repository: corp/api, tag: "7" }
resources:
  limits:
    memory: 32Mi # measured
`;

const chart = ({ resources = BLOCK, values = VALUES, folder = 'chart', name = 'api' } = {}) => ({
  [`${folder}/Chart.yaml`]: `name: ${name}\nappVersion: "7"\n`,
  [`${folder}/values.yaml`]: values,
  [`${folder}/templates/deployment.yaml`]: `{{- /* A comment, with "}}" in it
*/ -}}
apiVersion: apps/v1
kind: Deployment
metadata:
  name: {{ include "api.fullname" . }}
  labels:
    {{- include "api.labels" . | nindent 4 }}
spec:
  {{- if not .Values.autoscaling }}
  replicas: {{ .Values.replicas | default 1 }}
  {{- end }}
  template:
    spec:
      containers:
        - name: {{ include "api.container" . }}
          image: "{{ .Values.image.repository }}:{{ .Values.image.tag | default .Chart.AppVersion }}"
          env:
            {{- range $name, $value := .Values.env }}
            - name: {{ $name }}
              value: {{ $value | quote }}
            {{- end }}
          ${resources}
`,
});
const released = (options = {}) => cluster('oom', { meta: BY_HELM, ...options });
const limit = (value: string) => `resources: { limits: { memory: ${value} } }`;
const withEnv = (env: object) => ({ ...LIMITED, env: Object.entries(env).map(([name, value]) => ({ name, value })) });

test.for([
  BLOCK,
  'resources: {{- toYaml .Values.resources | nindent 12 }}',
  'resources:\n{{ toYaml $.Values.resources | indent 12 }}',
  limit('{{ required "a | limit" .Values.resources.limits.memory | quote }}'),
  `{{- $limits := index .Values "resources" "limits" }}\n          ${limit('{{ default "1Gi" $limits.memory }}')}`,
  `{{- if eq .Values.image.tag "6" }}\n          ${limit('1Gi')}\n          {{- else if .Values.resources }}\n          ${limit('{{ (.Values.resources).limits.memory }}')}\n          {{- end }}`,
])('a value is traced through %j', (resources) => {
  const workspace = workspaceOf(chart({ resources }), released());
  expect(workspace.places()).toEqual(['chart/values.yaml:4 32Mi']);
  expect(workspace.edited(RAISE)).toEqual([{ 'chart/values.yaml': VALUES.replace('32Mi', '64Mi') }]);
});

test('the place names its key and the template’s line, the edit comes first, and no file has a squiggle', () => {
  const workspace = workspaceOf(chart(), released());
  const [[{ places }]] = Object.values(workspace.sources().fields);
  expect(places).toMatchObject([{ role: 'values', label: 'resources.limits.memory', via: { range: { line: 25 } } }]);
  expect(workspace.offers(RAISE)).toMatchObject({ isSure: true, comesFirst: true });
  expect(Object.keys(chart()).flatMap((name) => workspace.marks(name))).toEqual([]);
});

test('a value that the template spells out is edited there', () => {
  const file = 'chart/templates/deployment.yaml';
  const workspace = workspaceOf(chart({ resources: limit('32Mi') }), released());
  expect(workspace.places()).toEqual([`${file}:23 32Mi`]);
  expect(workspace.edited(RAISE)).toEqual([{ [file]: chart({ resources: limit('64Mi') })[file] }]);
});

test.for([
  [
    'a helper',
    { resources: 'resources:\n            {{- include "api.resources" . | nindent 12 }}' },
    'templates/deployment.yaml:23 resources',
  ],
  ['--set', { values: VALUES.replace('32Mi', '1Gi') }, 'values.yaml:4 1Gi'],
] as const)('what %s sets is not confirmed, and not edited', ([, options, place]) => {
  const workspace = workspaceOf(chart(options), released());
  expect([workspace.places(), workspace.edited(RAISE)]).toEqual([[`? chart/${place}`], []]);
});

test('of an image, the part that changed is the place', () => {
  const live = cluster('noImage', { meta: BY_HELM, earlier: { ...LIMITED, image: 'corp/api:6' } });
  const workspace = workspaceOf(chart(), live);
  expect(workspace.places()).toEqual(['chart/values.yaml:1 "7"']);
  expect(workspace.edited(/helm rollback/)).toEqual([{ 'chart/values.yaml': VALUES.replace('"7"', '"6"') }]);
  const untagged = workspaceOf(chart({ values: VALUES.replace('"7"', '""') }), live);
  expect(untagged.places()).toEqual(['chart/Chart.yaml:2 "7"']);
});

test('the rest of the object tells which environment’s values are in use', () => {
  const environment = (level: string) => `${limit('32Mi')}\nenv: { LEVEL: ${level} }\n`;
  const files = {
    ...chart(),
    'chart/values-dev.yaml': environment('debug'),
    'envs/prod/api.yaml': environment('warn'),
    'envs/prod/other.yaml': environment('warn'),
  };
  const workspace = workspaceOf(files, released({ container: withEnv({ LEVEL: 'warn' }) }));
  expect(workspace.places()).toEqual(['envs/prod/api.yaml:1 32Mi']);
});

test('two files of values are laid over each other', () => {
  const files = {
    ...chart({ values: VALUES.replace('32Mi', '1Gi') }),
    'chart/all.yaml': limit('32Mi'),
    'chart/prod.yaml': 'env: { A: b }',
  };
  expect(workspaceOf(files, released({ container: withEnv({ A: 'b' }) })).places()).toEqual(['chart/all.yaml:1 32Mi']);
});

test('values that fit alike are all listed', () => {
  const workspace = workspaceOf({ ...chart(), 'chart/values-eu.yaml': limit('32Mi') }, released());
  expect(workspace.places()).toEqual(['? chart/values.yaml:4 32Mi', '? chart/values-eu.yaml:1 32Mi']);
});

test.for([
  [
    'release.yaml',
    `kind: HelmRelease\nspec:\n  chart: { spec: { chart: ./charts/api } }\n  values: { ${limit('32Mi')} }`,
    4,
  ],
  [
    'app.yaml',
    `kind: Application\nspec:\n  source: { path: all/charts/api, helm: { valuesObject: { ${limit('32Mi')} } } }`,
    3,
  ],
  ['all/values.yaml', `api:\n  ${limit('32Mi')}`, 2],
] as const)('values are found in %s', ([file, text, line]) => {
  const files = {
    ...chart({ folder: 'all/charts/api', values: VALUES.replace('32Mi', '1Gi') }),
    'all/Chart.yaml': 'name: all',
  };
  expect(workspaceOf({ ...files, [file]: text }, released()).places()).toEqual([`${file}:${line} 32Mi`]);
});

test('another chart is no source, however alike', () => {
  expect(workspaceOf(chart({ name: 'billing' }), released()).places()).toEqual([]);
  const labels = { 'helm.sh/chart': 'billing-1.2.0' };
  expect(workspaceOf(chart(), released({ labels })).places()).toEqual([]);
});

test('a chart with no values, or with an action left open, breaks nothing', () => {
  expect(workspaceOf(chart({ values: '' }), released()).edited(RAISE)).toEqual([]);
  const resources = `{{ end }}{{ else }}{{ if ((( }}{{ "${'a'.repeat(5000)}`;
  expect(workspaceOf(chart({ resources }), released()).edited(RAISE)).toEqual([]);
});

test.for([
  ['api', 1],
  ['"{{ .Values.name | default "api" }}"', 1],
  ['{{ .Release.Name }}', 0],
  ['{{ .Values.name | default "web" }}', 0],
] as const)('a chart of another name, whose object is named %s, has %d places', ([name, count]) => {
  const files = chart({ name: 'billing' });
  const file = 'chart/templates/deployment.yaml';
  files[file] = files[file].replace('{{ include "api.fullname" . }}', name);
  expect(workspaceOf(files, released()).places()).toHaveLength(count);
});
