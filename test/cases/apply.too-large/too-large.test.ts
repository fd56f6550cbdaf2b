import { eachGives, eachIsHarmless } from '../../harness/rules/delivery';

eachGives('error apply.too-large', [
  [
    'the annotation',
    'The CustomResourceDefinition "widgets.example.org" is invalid: metadata.annotations: Too long: must have at most 262144 bytes',
    'on the server side',
  ],
  [
    'a stored release',
    'Error: INSTALLATION FAILED: create: failed to create: Secret "sh.helm.release.v1.till.v1" is invalid: data: Too long: must have at most 1048576 bytes',
    'Make the chart smaller',
  ],
]);

eachIsHarmless([['a web server’s limit', '10.0.0.4 - - "POST /upload HTTP/1.1" 413 Request Entity Too Large']]);
