import { messagePattern } from '../../patterns/message-pattern';

export const TOO_LARGE = messagePattern([
  [
    'API server',
    /: Too long: (?:must have at most|may not be (?:more|longer) than) \d{6,8}/,
    'metadata.annotations: Too long: may not be more than 262144 bytes',
  ],
  ['API server', /Request entity too large: limit is \d/, 'Request entity too large: limit is 3145728'],
  ['etcd', /etcdserver: request is too large/, 'etcdserver: request is too large'],
  [
    'etcd',
    /from server: .{0,400}trying to send message larger than max/,
    'Error from server: rpc error: trying to send message larger than max',
  ],
]);

export const IMMUTABLE = messagePattern([
  ['API server', /: field is immutable/, 'spec.selector: Invalid value: {}: field is immutable'],
  [
    'API server',
    /updates to statefulset spec for fields other than/,
    "spec: Forbidden: updates to statefulset spec for fields other than 'replicas'",
  ],
  [
    'API server',
    /pod updates may not (?:change fields|add or remove)/,
    'spec: Forbidden: pod updates may not change fields other than',
  ],
  [
    'API server',
    /is immutable after creation|may not change once set|cannot change roleRef/,
    'spec: Forbidden: spec is immutable after creation',
  ],
  [
    'API server',
    /Forbidden: (?:updates to \w{1,30} are forbidden|field can not be less than)/,
    'parameters: Forbidden: updates to parameters are forbidden.',
  ],
  [
    'CEL rules',
    /(?:Invalid value|Forbidden): .{0,200}(?: is immutable| are immutable|cannot be (?:changed|updated|modified))/,
    'spec.zone: Invalid value: "string": Value is immutable',
  ],
]);

export const CONFLICT = messagePattern([
  [
    'API server',
    /Apply failed with \d{1,4} conflicts?: /,
    'Apply failed with 1 conflict: conflict with "kubectl" using apps/v1: .spec.replicas',
  ],
  [
    'Helm',
    /cannot be imported into the current release|invalid ownership metadata/,
    'exists and cannot be imported into the current release',
  ],
  [
    'Helm',
    /rendered manifests contain a (?:new )?resource that already exists/,
    'rendered manifests contain a resource that already exists',
  ],
  ['Helm', /cannot re-?use a name that is still in use/, 'cannot re-use a name that is still in use'],
  [
    'kubectl',
    /^for: "[^"]{1,300}": .{0,400}the object has been modified/,
    'for: "a.yaml": Operation cannot be fulfilled on services "a": the object has been modified',
  ],
  [
    'kubectl',
    /from server \(Conflict\): .{0,400}the object has been modified/,
    'Error from server (Conflict): the object has been modified',
  ],
  ['Argo CD', /\S is part of applications \S{1,253} and /, 'Service/till is part of applications argocd/a and b'],
]);

export const NO_KIND = messagePattern([
  [
    'kubectl, Helm, Flux, Terraform',
    /no matches for kind "\w{1,63}" in (?:versions?|group) /,
    'no matches for kind "Widget" in version "example.org/v1"',
  ],
  [
    'Argo CD',
    /Kubernetes API could not find \S{1,253}\/\w{1,63} for requested/,
    'The Kubernetes API could not find example.org/Widget for requested resource',
  ],
  [
    'Terraform',
    /API did not recognize GroupVersionKind from manifest/,
    'API did not recognize GroupVersionKind from manifest',
  ],
]);

export const INVALID = messagePattern([
  [
    'kubectl',
    /unable to decode "[^"]{0,300}": (?:json: |Object 'Kind')/,
    'unable to decode "a.yaml": json: cannot unmarshal bool',
  ],
  [
    'API server',
    /" is invalid: \[?\S{1,300}: (?:Required value|(?:Invalid|Unsupported|Duplicate) value|Forbidden|Not found|Too )/,
    'Service "a" is invalid: spec.ports: Required value',
  ],
  [
    'kubectl',
    /^\s*\* \S{1,300}: (?:Required value|(?:Invalid|Unsupported|Duplicate) value|Forbidden: |Not found: |Too long)/,
    '* spec.ports[0].name: Required value',
  ],
  [
    'API server',
    /cannot be handled as an? [A-Z]|strict decoding error: /,
    'Pod in version "v1" cannot be handled as a Pod: json',
  ],
  [
    'kubectl',
    /"patch" is invalid|patch: Invalid value: /,
    'The request is invalid: patch: Invalid value: "map[]": cannot convert int64 to string',
  ],
  [
    'server-side apply',
    /failed to create typed patch object/,
    'failed to create typed patch object (a/b; apps/v1, Kind=Deployment)',
  ],
  [
    'kubectl, Helm',
    /error validating data: |error parsing \S{1,300}: error converting YAML/,
    'error validating data: apiVersion not set',
  ],
  [
    'Helm',
    /YAML parse error on |(?:parse|execution) error at \(/,
    'YAML parse error on till/templates/a.yaml: error converting',
  ],
  [
    'Helm',
    /(?:Error|FAILED): (?:template: )?\S{1,200}\/templates\/\S{1,200}:\d/,
    'Error: template: till/templates/a.yaml:7:20: executing',
  ],
  [
    'Helm',
    /values don't meet the specifications of the schema/,
    "values don't meet the specifications of the schema(s)",
  ],
]);

/** Lines before or after a refusal that belong to it. */
export const CONTEXT = messagePattern([
  ['kubectl', /^The \w{1,63} "[^"]{1,253}" is invalid:$/, 'The Service "a" is invalid:'],
  ['kubectl', /^- \.(?:spec|data|metadata|rules|webhooks)\b/, '- .spec.replicas'],
  [
    'Helm',
    /^\s*executing "[^"]{1,300}" at <|^\s*nil pointer evaluating /,
    '  executing "till/templates/a.yaml" at <.Values.a.b>:',
  ],
  [
    'Helm',
    /^- at '[^']{0,200}': |^- \S{1,200}: (?:Additional property|Invalid type|\S{1,80} is required)/,
    "- at '/replicas': got string, want integer",
  ],
]);
