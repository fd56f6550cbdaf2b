import { expect, test } from 'vitest';
import { closestFiles, framesIn } from '../../../../src/core/model/stack-frame';
import * as k from '../../../harness/rules/world';

const TRACES = {
  Go: [
    '/src/cart/price.go:18',
    `panic: runtime error: invalid memory address or nil pointer dereference
[signal SIGSEGV: segmentation violation code=0x1 addr=0x0 pc=0x4a1]

goroutine 1 [running]:
github.com/acme/money.Add(...)
\t/go/pkg/mod/github.com/acme/money@v1.2.0/add.go:7 +0x11
main.price(0x0)
\t/src/cart/price.go:18 +0x1d
main.main()
\t/src/cart/main.go:9 +0x25`,
  ],
  'Go, with -trimpath': [
    'example.test/shop/main.go:12',
    `panic: no currency

goroutine 1 [running]:
net/http.(*conn).serve()
\tnet/http/server.go:2136 +0x11
main.main()
\texample.test/shop/main.go:12 +0x1d`,
  ],
  Python: [
    '/app/cart/price.py:12',
    `Traceback (most recent call last):
  File "/app/main.py", line 4, in <module>
    price()
  File "/app/cart/price.py", line 12, in price
    json.loads(text)
  File "/usr/local/lib/python3.12/json/__init__.py", line 346, in loads
    return _default_decoder.decode(s)
json.decoder.JSONDecodeError: Expecting value`,
  ],
  Java: [
    'com/acme/cart/Store.java:41',
    `Exception in thread "main" java.lang.IllegalStateException: no store
\tat org.springframework.boot.SpringApplication.run(SpringApplication.java:335)
\tat com.acme.cart.Store$Pool.<init>(Store.java:41)
\tat com.acme.cart.Main.main(Main.java:9)
Caused by: java.lang.NumberFormatException: For input string: "1O"
\tat java.base/java.lang.Integer.parseInt(Integer.java:668)
\t... 3 more`,
  ],
  'Node.js': [
    '/srv/cart.mjs:41',
    `TypeError: Cannot read properties of undefined (reading 'sku')
    at get (/srv/node_modules/pick/index.js:3:9)
    at price (file:///srv/cart.mjs:41:17)
    at Module._compile (node:internal/modules/cjs/loader:1521:14)

Node.js v20.19.0`,
  ],
  '.NET': [
    'C:/build agent/Cart/Price.cs:27',
    `Unhandled exception. System.FormatException: Bad input.
   at System.Number.ThrowFormatException()
   at Cart.Price.Parse(String text) in C:\\build agent\\Cart\\Price.cs:line 27`,
  ],
  Ruby: [
    '/app/lib/price.rb:8',
    `/usr/local/bundle/gems/money-6.1/lib/money.rb:3:in 'parse': no currency (ArgumentError)
\tfrom /app/lib/price.rb:8:in 'total'
\tfrom main.rb:2:in '<main>'`,
  ],
  Rust: [
    './src/price.rs:5',
    `thread 'main' panicked at /root/.cargo/registry/src/money-1.0/src/lib.rs:9:5:
no currency
stack backtrace:
   0: rust_begin_unwind
             at /rustc/abc/library/std/src/panicking.rs:665:5
   1: cart::price
             at ./src/price.rs:5:13`,
  ],
};

const ownFramesIn = (log: string) =>
  k
    .dyingWith(log)
    .first.evidence.filter(({ note }: any) => note?.includes('own code'))
    .flatMap(({ text }: any) => framesIn(text).map(({ path, line }) => `${path}:${line}`));

test.for(Object.entries(TRACES))('a crash of %s names its first frame in its own code', ([, [frame, log]]) => {
  expect(ownFramesIn(log)).toEqual([frame]);
});

test.for([
  'F0301 10:00:00.000000       1 main.go:42] no configuration',
  'TypeError: no\n    at get (/srv/node_modules/pick/index.js:3:9)',
  `${TRACES['Node.js'][1].split('\n\n')[0]}\nlistening on :80\nFATAL no such table`,
])('a crash with no frame of its own names none: %s', (log) => expect(ownFramesIn(log)).toEqual([]));

test('frames are found within JSON, and an address or a URL is none', () => {
  const line = JSON.stringify({ stack: 'E\n    at a (/srv/a.ts:1:2)\n\t/src/b.go:3\n  File "/app/c.py", line 4' });
  expect(framesIn(line).map(({ path, line: number }) => `${path}:${number}`)).toEqual([
    '/srv/a.ts:1',
    '/src/b.go:3',
    '/app/c.py:4',
  ]);
  expect(framesIn('dial tcp db.shop.svc:5432, GET https://cdn.test/app.js:443')).toEqual([]);
});

test.for([
  ['at f (/srv/api/util.js:1:1)', ['/w/api/util.js']],
  ['at f (/srv/util.js:1:1)', ['/w/api/util.js', '/w/web/util.js']],
  ['at f (/srv/node_modules/web/util.js:1:1)', []],
  ['at com.pay.Client.send(Client.java:8)', []],
  ['at com.acme.Client.send(Client.java:8)', ['/w/com/acme/Client.java']],
  ['at f (../../etc/other.js:1:1)', []],
] as const)('%s is matched by its longest suffix', ([line, expected]) => {
  const files = ['/w/api/util.js', '/w/web/util.js', '/w/vendor/util.js', '/w/com/acme/Client.java'].map((path) => ({
    path,
  }));
  expect(closestFiles(framesIn(line)[0], files).map(({ path }) => path)).toEqual(expected);
});
