import { PODS, python, REFUSED } from '../../harness/rules/api';
import { testWordings } from '../../harness/rules/text';

testWordings('error api.service-ip-unreachable', {
  Go: `F0301 10:00:00.000000       1 main.go:40] Get "https://10.96.0.1:443${PODS}": dial tcp 10.96.0.1:443: i/o timeout`,
  'an unusual range':
    'E0301 10:00:00.000000       1 main.go:40] Get https://10.71.8.1:443/api/v1/nodes: dial tcp 10.71.8.1:443: getsockopt: no route to host',
  IPv6: 'Get "https://[fd00:10:96::1]:443/api?timeout=32s": dial tcp [fd00:10:96::1]:443: connect: network is unreachable',
  Calico:
    'plugin type="calico" failed (add): error getting ClusterInformation: Get "https://[10.43.0.1]:443/apis/crd.projectcalico.org/v1/clusterinformations/default": dial tcp 10.43.0.1:443: connect: connection refused',
  Python: python('172.20.0.1', 443, REFUSED),
  Java: 'java.net.ConnectException: Failed to connect to kubernetes.default.svc/10.0.0.1:443',
  nc: 'nc: connect to 10.96.0.1 port 443 (tcp) failed: Connection timed out',
});
