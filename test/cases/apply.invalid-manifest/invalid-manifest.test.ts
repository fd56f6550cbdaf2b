import { eachGives, eachIsHarmless } from '../../harness/rules/delivery';

eachGives('error apply.invalid-manifest', [
  [
    'a number for a string',
    'Error from server (BadRequest): error when creating "a.yaml": Pod in version "v1" cannot be handled as a Pod: json: cannot unmarshal number into Go struct field EnvVar.spec.containers.env.value of type string',
    'Put the value of spec.containers.env.value in quotes',
  ],
  [
    'an old kubectl',
    'error: error validating "a.yaml": error validating data: ValidationError(Deployment.spec): unknown field "replica" in io.k8s.api.apps.v1.DeploymentSpec',
    'indentation of replica',
  ],
  [
    'Argo CD',
    'one or more objects failed to apply, reason: Service "till" is invalid: spec.ports[1].name: Required value',
    'Service till is invalid: spec.ports[1].name',
  ],
  [
    'a misspelt kind',
    'error: resource mapping not found for name: "a" namespace: "" from "a.yaml": no matches for kind "Deploymnt" in version "apps/v1"',
    'Correct the kind',
  ],
  [
    'a template',
    'Error: INSTALLATION FAILED: template: till/templates/a.yaml:7:20: executing "till/templates/a.yaml" at <.Values.db.host>: nil pointer evaluating interface {}.host',
    '.Values.db.host',
  ],
]);

eachIsHarmless([['a warning', 'Warning: unknown field "spec.replica"\ndeployment.apps/till configured']]);
