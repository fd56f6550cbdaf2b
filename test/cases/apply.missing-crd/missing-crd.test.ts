import { eachGives, eachIsHarmless } from '../../harness/rules/delivery';

eachGives('error apply.missing-crd', [
  [
    'Helm',
    'Error: INSTALLATION FAILED: unable to build kubernetes objects from release manifest: resource mapping not found for name: "till" namespace: "" from "": no matches for kind "PodMonitor" in version "monitoring.coreos.com/v1"\nensure CRDs are installed first',
    'PodMonitor in monitoring.coreos.com/v1',
  ],
  [
    'Argo CD',
    'The Kubernetes API could not find keda.sh/ScaledObject for requested resource shop/till. Make sure the "ScaledObject" CRD is installed on the destination cluster.',
    'ScaledObject in keda.sh',
  ],
  [
    'a group under k8s.io',
    'error: no matches for kind "TCPRoute" in version "gateway.networking.k8s.io/v1alpha2"',
    'TCPRoute',
  ],
]);

eachIsHarmless([
  [
    'a check for an optional kind',
    'I0302 10:00:00.000001       1 main.go:80] Routes are off: no matches for kind "Route" in version "route.openshift.io/v1"',
  ],
]);
