import { NODE_FRAME, python, REFUSED } from '../../harness/rules/api';
import { testWordings } from '../../harness/rules/text';

testWordings('error api.no-kubeconfig', {
  kubectl: 'The connection to the server localhost:8080 was refused - did you specify the right host or port?',
  'kubectl on Windows':
    'Unable to connect to the server: dial tcp [::1]:8080: connectex: No connection could be made because the target machine actively refused it.',
  Helm: 'Error: Kubernetes cluster unreachable: Get "http://localhost:8080/version": dial tcp 127.0.0.1:8080: connect: connection refused',
  Terraform: 'Error: Get "http://localhost/api/v1/namespaces/shop": dial tcp [::1]:80: connect: connection refused',
  'Terraform’s Helm':
    'Error: Kubernetes cluster unreachable: invalid configuration: no configuration has been provided, try setting KUBERNETES_MASTER environment variable',
  Python: 'kubernetes.config.config_exception.ConfigException: Invalid kube-config file. No configuration found.',
  'Python with nothing loaded': python('localhost', 80, REFUSED, '/version'),
  Go: 'Error: unable to load in-cluster configuration, KUBERNETES_SERVICE_HOST and KUBERNETES_SERVICE_PORT must be defined',
  Node: `Error: connect ECONNREFUSED 127.0.0.1:8080\n${NODE_FRAME}`,
  'Helm with a wrong context': 'Error: Kubernetes cluster unreachable: context "prod" does not exist',
  k3s: 'error: error loading config file "/etc/rancher/k3s/k3s.yaml": open /etc/rancher/k3s/k3s.yaml: permission denied',
});
