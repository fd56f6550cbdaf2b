import { DECODE, klog } from '../../harness/rules/stream-text';
import { testWordings } from '../../harness/rules/text';

const GOAWAY = 'http2: server sent GOAWAY and closed the connection; LastStreamID=71, ErrCode=NO_ERROR, debug=""';

testWordings('warning stream.goaway', {
  'client-go': [1, 2, 3].map(() => klog(`${DECODE} ${GOAWAY}`)),
  Argo: [`time="2024-04-12T08:00:00Z" level=error msg="failed to sync cluster https://k.example.com: ${GOAWAY}"`],
});

testWordings('error stream.goaway', {
  Terraform: [`Error: Get "https://k.example.com/apis/apps/v1/deployments": ${GOAWAY}`],
});
