// The one table of what masking must take out and what it must leave. A secret is marked «like this», and all the rest
// of its row is evidence. A row with no mark must stay as it is. ␤ is a line break.

/** As any program, or Kubernetes, may print them. */
const LINES = String.raw`
postgres://app:«p@ss-1»@db/shop
postgres://app:«a/b»@db/shop
cannot reach postgres://app:«Sup3rS3c»…
cannot reach redis://:«Sup3rS3c»... (truncated)
waiting for http://db:5432...
waiting for http://db:$PORT...
POST https://node.example/v3/«9aa3d95b3bc440fa88ea12eaa4456161» failed
GET https://shop.example/v1/orders/9aa3d95b3bc440fa88ea12eaa4456161 failed
GET https://volumes.example/v3/9aa3d95b3bc440fa88ea12eaa4456161/volumes failed
var dbPassword string = "«k2x9»"
api_key: str = '«k2x9»'
l_password VARCHAR2(30) := '«k2x9»';
login password=«k2&x9,z»
GET /login?password=«k2x9»&next=home
Server=db;Password=«k2x9»;Initial Catalog=shop
retrying with password="«k2x9»
[key] => «base64:bWFkZS11cC1rZXktZm9yLXRlc3Rz»
#0 /srv/db.php(9): PDO->__construct('pgsql:host=db', 'shop', '«k2x9»')
postgres://app:«p@ss/w0rd»@db:5432/shop
postgres://app:«p@ss.word/x#1?y»@db.shop.svc/shop?sslmode=require
mysql://app:«1234/ab@cd»@db:3306/shop
postgres://app:«k2/x»@db/shop?fallback=ops@corp.example
amqp://app:«one-1»@a:5672,amqp://app:«two-2»@b:5672
docker://ci:«k2x9»@registry.example/app@sha256:1f2e3d
git+https://ci:«k2x9»@git.example/shop/lib@v1.2.0
https://«0123456789abcdef»@sentry.example/1
redis://:«s3cret»@cache
redis://:«Zq83hunter»@master
redis://:«p@ss/w0rd»@main and https://ci:«k2x9»@main
postgres://app:«k2x9»@v2.db/shop
git+https://ci:«k2x9»@gitlab/shop/lib@main
postgres://app:«2026/p@ss»@db/shop
mongodb+srv://app:«12345/abc»@db/shop
{"dsn":"mysql:\/\/app:«otter7731»@db:3306\/shop","next":"https:\/\/«0123456789abcdef»@sentry.example\/1"}
app:«s3c/r@t»@tcp(db:3306)/shop
sqlplus scott/«tiger»@db:1521/shop
redis-server --requirepass «hunter2»
mysql -h db -p«Hunter2» shop
curl -u admin:«hunter2» x
Authorization: Bearer «abcDEF123456789xyz»
got «eyJhbGciOiJIUzI1NiJ9.eyJzdWIiOiIxIn0.c2ln» back
Server=db;Password=«s3cret»;Pooling=true
{"user":"a","api_key": "«k 1»"}
GET /v1?access_token=«abc123»&page=2
GET /maps?key=«b8f2k19x7q»&page=2
serve --db.password «hunter2» --web.port 80
serve --db-password «hunter2» --port 80
ADMIN_PIN=«482913»
headers: x-honeycomb-team=«hc9a8b7c6d»
connecting as app using password «plum4Orchard»
username/password:«plum4»
redis auth=«swordfish» db=0
auth=«admin:hunter2» token=«123456»
Authorization: Bearer «kubeconfig-u-abcde:plum1234567»
-H "authorization: token «plumorchard»" -H "Cookie: «a=b; R_SESS=plum»"
curl -b '«session=plum»' --cert client.p12:«plum» https://api.example
http.Header{"X-Auth-Token":[]string{"«plum»"}} map[X-Vault-Token:[«plum»]]
{"tokens":["«plum»"],"password":"«a \"plum\" b»","env":[{"name":"DB_PASSWORD","value":"«plum»"}]}
cannot patch: {"data":{"url":"«plum»"},"kind":"Secret"}
mongosh -u root -p «plum» --eval ping
container &Container{Env:[]EnvVar{EnvVar{Name:DB_PASSWORD,Value:«a plum»,ValueFrom:nil,},},} start failed
core.EnvVar{Name:"API_TOKEN", Value:"«plum»", ValueFrom:(*core.EnvVarSource)(nil)}
patch: "{\"env\":[{\"name\":\"DB_PASSWORD\",\"value\":\"«plum»\"}]}"
{'name': 'DB_PASSWORD', 'value': '«plum»'} map[name:DB_PASSWORD value:«plum»]
GET /login?next=postgres%3A%2F%2Fapp%3A«plum»%40db
posting to https://discord.com/api/webhooks/«1/plum» failed
«-----BEGIN EC PRIVATE KEY-----␤AAAA␤-----END EC PRIVATE KEY-----»␤next
{:host=>"db", :password=>"«plum»"}
{"host"=>"db", "password"=>"«plum»"}
['host' => 'db', 'password' => '«plum»']
password => «plum4» <password>«plum»</password>
%{host: "db", password: "«plum»"}
#{<<"password">> => <<"«plum»">>}
[{host,"db"},{password,"«plum»"}]
{:host "db" :password "«plum»"}
password := "«plum»"
dbPassword:="«plum»"
DB_PASSWORD := «plum4»
DB_PASSWORD ?= «plum4» API_TOKEN ::= «plum4» password <- "«plum»"
    [password] => «plum tree»
Array ( [host] => db [db_pass] => «plum» [port] => 5432 )
    [password:Config:private] => «plum»
["password"]=> string(4) "«plum»"
a:1:{s:8:"password";s:4:"«plum»";}
define('DB_PASSWORD', '«plum»');
[('user', 'app'), ('password', '«plum»')]
{'password': b'«plum»'}
os.environ["API_TOKEN"] = "«plum»"
Config { host: "db", password: Some("«plum»") }
Password: (string) (len=4) "«plum»",
Map(host -> db, password -> «plum4»)
password      = "«plum»"
"{\\\"password\\\":\\\"«plum»\\\"}"
<DbPassword encrypted="false">«plum»</DbPassword>
<add key="SmtpPassword" value="«plum»" />
{"key":"db.password","value":"«plum»"}
{"value":"«plum»","name":"DB_PASSWORD"}
{ name: 'DB_PASSWORD', value: '«plum»' }
{"name"=>"DB_PASSWORD", "value"=>"«plum»"}
EnvVar(name=DB_PASSWORD, value=«plum»)
echo «plum» | docker login -u ci --password-stdin registry.example
echo -n "«plum tree»" | helm registry login registry.example -u ci --password-stdin
printf '%s' '«plum»'|podman login --password-stdin registry.example
echo «cGx1bQ==» | base64 -d | docker login --password-stdin
echo "«plum»" \␤  | docker login -u ci \␤  --password-stdin
echo «plum» |␤  base64 -d |␤  docker login --password-stdin
sh -c "echo \"«plum tree»\" | docker login --password-stdin"
{"script":"set -e\necho \"«plum»\" \\\n  | docker login --password-stdin"}
echo «plum» | sudo -S true
echo '«app:plum»' | chpasswd
docker login -u ci --password-stdin <<< "«plum»"
htpasswd -bc /etc/users admin «plum»
openssl pkcs12 -in a.p12 -passin pass:«plum»
mc alias set store http://minio:9000 admin «plum»
aws configure set aws_secret_access_key «plum»

echo "$REGISTRY_PASSWORD" | docker login -u ci --password-stdin registry.example
echo $(PASS) | docker login --password-stdin
sh -c "echo \"$PASS\" | docker login --password-stdin"
echo ready | tee out␤docker login --password-stdin
GET http://web:8080/users/ann@corp.example and https://npm.example:4873/@acme/ui
postgres://db:5432/shop?user=ann@corp.example {"url":"http:\/\/web:8080\/users\/ann@corp.example"}
auth=invalid_token token=revoked secret=not_found password=incorrect auth=no-credentials
key=orders2026 redis_key=cart:9f3c2ab
pull access denied for auth-service:abc1234, deploying auth-service:build-42
echo starting | tee /var/log/login.log
echo ready; cat /run/token | docker login --password-stdin
pass --token. Exiting
VERSION_PIN=1.24.3, with password authentication
failed to fetch token: connection refused
secret "db-login" not found
password authentication failed for user "app"
https://example.com:8443/find?mail=a@b.example and ssh://git@host/x
https://registry.example:5000/shop/app@sha256:1f2e3d
uses actions/checkout@v4 and library/nginx@sha256:1f2e3d
mkdir -p /data; run -u 1000:1000
Basic authentication is disabled
dial tcp 10.0.0.1:5432: i/o timeout
missing key: DB_HOST
exec: "auth": executable file not found in $PATH
dial tcp token-service:8080: connection refused
invalid token: 401 Unauthorized
error reading secret: shop/db-login
Secret: db-login not found
level=error key=shop/web auth=enabled
Failed to pull image "registry.example/shop/auth-api:2.0.1": registry.example/shop/auth-api:2.0.1: not found
Back-off pulling image "registry.example/ops/external-secrets:v0.9.1"
Back-off pulling image "auth:feature-login"
manifest for token-service:latest not found
registry.example:5000/password-reset:4e0c93b and sealed-secrets:0.26.0
kubectl set image deploy/auth auth=registry.example/shop/auth:2.0.1
pod/auth-7c9d8b6f5d-x4k2p: CrashLoopBackOff
cache miss key=user:1234
redis_key=session:user:1234 idempotency_key=b8f2k19x7q primary_key=42
no such object key=reports/2026/01.csv, key=order-1234
taint key=node.kubernetes.io/not-ready
{"total_tokens":15234,"prompt_tokens":12000,"tokens":3234}
token_count=15234 auth_latency=230ms auth_attempts=12
login auth=failed user=app
auth=ldap token_refresh=skipped token=expired
[auth] => starting
if password == "" or token != nil
missing fields ["password", "username"]
Unexpected token: < at position 0
`;

/** In the log of a container that takes values from a Secret. Its objects hold `Blue-Canary-2026`. */
const BARE = String.raw`
FATAL cannot connect as ledger/«Mango-Harbor-9921»
cannot connect as ledger/«swordfish» to db
login ledger:«quiet-otter» was refused
connect ledger/«Mango-Harbor-9921»@db failed
cannot connect as ledger/«Admin@123456»
cannot connect as ledger/«Mango@Harbor.9921», retrying
cannot connect as ledger/«Mango(Harbor)9921»
cannot connect (as ledger/«Mango:Harbor;9921»).
cannot connect as ledger/«48291377»@10.0.0.5,retries=3
bad login «Welcome@123456»
authentication failed: ledger «Liverpool2026!» or «Deadpool99» or «MyJob2026!»
AuthError: login failed for ledger «plum4Orchard»
ValueError: '«Mango-Harbor-9921»' is not a valid integer
KeyError: '«P@ssw0rd!»'
lookup «tiger-lily-42»: no such host␤cannot connect as ledger/«tiger-lily-42»
echo "«plum»" \␤  | docker login --password-stdin
tried «Zq83hunter» twice
got '«P@ssw0rd!»' from the environment
rejected («Tr0ub4dor&3»).
rejected «Summer2026!».
value «xK9mQ2vLp8Rt4wZn» is too short
value «xKqmQzvLpWRtjwZn» is too short
value «k3j9x2m7q1w8z5v4» is too short
cannot use «x7&Kq(2Z]v#9=Lm4» here
loaded «supersecret123» from the environment
could not connect: app «hunter2xyz» to dbserver01
as ledger/«tiger-lily-42» refused
cannot sign in with «tiger-lily-42»
got «Winter#24», «Pa$$w0rd$1» and «velvet.Otter.77»
bad signature from «wJa1rXUtnF/K7MDENG+bPxRfiCY9z»
{"level":"error","msg":"refused","dsn":"host=db user=app «Mango_Harbor_9921»"}
authentication with «mango-harbor-9921» failed
login failed for app («s3cr3tpass»)
the password is «correct-horse-battery-staple»
upstream rejected key «9f86d081884c7d659a2feaa0c55ad015»
invalid token «9f86d081884c7d659a2feaa0c55ad015»
invalid literal for int(): '«Mango.Harbor.9921»'

release Blue-Canary-2026 is starting, flag Blue-Canary-2026
dial tcp ledger-db-0.ledger-db.shop.svc.cluster.local:5432: connect: connection refused
authentication to redis-cache-001 failed on ip-10-0-12-34.ec2.internal
login from pod web-7c9d8b6f5d-x4k2p denied, and from api-5d8f7c9b4-zq2lw
FATAL: password authentication failed for user "app2026" (SQLSTATE 28P01)
ERROR 1045 (28000): Access denied for user 'svc01app'@'10.42.0.7' (using password: YES)
ORA-01017: invalid username/password; logon denied AADSTS7000215 ERR_SSL_TLSV1_ALERT
authentication plugin caching_sha2_password, SCRAM-SHA-256, oauth2-proxy, RS256, utf8mb4, x509
request 0b1f6471-1bf0-4dda-aec3-111122223333 denied, trace 4bf92f3577b34da6a3ce929d0e0e4736
requestId=aB3dE9fG2hJ5 trace_id: Zx81Kq0PmN4v cluster ID MkU3OEVBNTcwNTJENDM2Qk req_8Fk2LmQ9xT4b
commit 4e0c93b1fb598c508b3e0f22ee905399d54d0a1b sha256:9f86d081884c7d659a2feaa0c55ad015 01ARZ3NDEKTSV4RRFFQ69G5FAV
v1.34.3-gke.1200 8.0.36-MariaDB 5.15.0-1042-aws 3.2.0.RELEASE go1.22.1 OpenSSL/3.0.2 TLSv1.3 linux/amd64
2026-01-05T10:00:00.123Z 05-Jan-2026 05/Jan/2026:10:00:00 took 1h30m15s of 512MiB, 1024Mi
[http-nio-8080-exec-10] HikariPool-1 ForkJoinPool-1-worker-3 Thread-1234 login failed
org.apache.coyote.http11.Http11NioProtocol AmazonS3Exception Win32Exception Log4j2LoggingSystem
java.lang.NullPointerException in OrderService$$Lambda$512 on com.shop.Cart@1b6d3586
CrashLoopBackOff OOMKilled ECONNREFUSED XMLHttpRequest getaddrinfo ENOTFOUND CVE-2026-12345
open /etc/Config2026/App1.yaml: no such file, see https://docs.example/Guide2026/Part1
main.(*Server).Start2(0xc000123456) /src/main.go:42 +0x1a5
Get "https://10.43.0.1:443/api/v1/pods?limit=500&resourceVersion=0": 3000Mi/3Gi on redis:6379/Interactive
denied to arn:aws:sts::123456789012:assumed-role/Ledger-Prod-2026/session-1700000000
No module named 'Crypto2Lib', H2Dialect, consumer-Orders2-1, Standard_D4s_v3, h1:Zq83kLm9Qw2xT7vB4nR8=
cannot parse as application/octet-stream
connection failed: getaddrinfo ENOTFOUND mongodb01, connect ECONNREFUSED rabbitmq01
java.net.UnknownHostException: Kafka-Broker01␤giving up on Kafka-Broker01
could not translate host name "Orders-DB-01" to address
login failed: cannot resolve keycloak01.
ssh: Build-Host-2026: Name or service not known
KeyError: 'Auth0Domain'
ImportError: cannot import name 'Wav2Vec2Model' from 'transformers'
ValueError: Model architectures ['Qwen3ForCausalLM'] are not supported for now.
TypeError: Cannot read properties of undefined (reading 'address1Line')
RuntimeError: nothing is bound to Neo2GraphStore
loading Qwen/Qwen2-72B-Instruct and meta-llama/Llama-2-7b-chat-hf with ChaCha20-Poly1305
OSError: sentence-transformers/all-MiniLM-L6-v2 is not a local folder
invalid time zone treated as Europe/Berlin
cannot run as user/nobody
login error:connection refused, login id:482913, saved as reports/2026-01
cannot list apps/v1beta1 as system:serviceaccount:shop:web, running as uid/gid 1000
migration V12__AddOrders2026 failed, mail Jane.Doe2@corp.example
`;

/** A container's variables. */
const SETTINGS = String.raw`
DB_PASSWORD=«plain words»
DBPASS=«plain words»
PGPASSWORD=«plain words»
apiKey=«plain words»
AWS_SECRET_ACCESS_KEY=«plain words»
github.token=«plain words»
MYSQL_PWD=«plain words»
Authorization=«plain words»
STRIPE_KEY=«plain words»
REDIS_AUTH=«swordfish»
REDIS_AUTH=«482913»
AUTH_HEADER=«Token hidden12»
TOKEN_SERVICE=«hidden12»
OPENAI_KEY_PROD=«hidden12»
PASSWORD_FOR_USER=«hidden12»
DB_PASSWORD_ADMIN=«123456»
DB_PASS2=«hidden»
DB_PASSWORD=«$hidden12»
UPSTREAM=«q7Zk2Lw9XbT4nRv8Yc1MhP6sDf3Gj5Ka»
URL=amqp://app:«hidden12»@$(HOST):5672
URL=postgres://app:«hidden12»@${'${HOST}'}/shop
URL=postgres://app:«hidden12»@/shop?host=/cloudsql/a
URL=smtp://mailer-of-shop@corp.example:«hidden12»@mail/
URL=postgres://app:«hidden'12»@db/shop
URL=jdbc:oracle:thin:scott/«hidden12»@db:1521/shop
URL=https://chat.example/hooks/«hidden8f7a6sd87f6as8d7f6a»
PROXY=app:«hidden12»@proxy:3128
DSN=Server=db;Pwd={«a;hidden»};
USERS=admin:«$2y$10$hiddenabcdefghijklmnopqrstuvwxyz»
CONF=port 6379␤requirepass «hidden12»
CONF={"password" : "«hidden12»"}
CONF=password:   «hidden12»
RUN=mysql -uroot -p'«hidden12»'
RUN=redis-cli -a "«hidden12»" ping
RUN=sshpass -p «hidden12» ssh backup
RUN=sqlcmd -S db -U sa -P «hidden12»
RUN=docker login -u ci -p «hidden12» registry.example
RUN=rabbitmqctl add_user app «hidden12»
RUN=psql -c "CREATE USER app WITH PASSWORD '«hidden12»'"
RUN=mysql -e "CREATE USER app IDENTIFIED BY '«hidden12»'"
RUN=curl -uadmin:«hidden12» -H "X-Api-Key: «hidden»" localhost
RUN=keytool -list -storepass «hidden12»

POOL_SIZE=10
TOKEN_TTL=3600
SECRET_NAME=db-login
PASSWORD_FILE=/run/secrets/db
GOOGLE_APPLICATION_CREDENTIALS=/var/secrets/key.json
USE_TOKEN=true
DB_PASSWORD=$(FROM_SECRET)
DB_PASSWORD=$DB_PASS
KEYCLOAK_HOST=sso.example
DATABASE_URL=postgres://db.example:5432/shop
AUTH=ldap
AUTH_IMAGE=registry.example/shop/auth:2.0.1
AUTH_SERVICE=auth.shop.svc:8080
AUTH_SERVICE_ADDR=auth:8080
AUTH_API=http://auth:80/v1
SECRET_ARN=arn:aws:secretsmanager:eu-west-1:1234:secret:db
AUTH_STRATEGY=oidc
AUTH_HEADER=X-Api-Key
AUTH_USER=admin
AUTH_TIMEOUT_MS=5000
MONGO_AUTH_DB=admin
TOKENIZER=bert-base
MAX_NEW_TOKENS=512
PASSWORD_MIN_LEN=12
SECRETS_BACKEND=vault
COOKIE_DOMAIN=shop.example
KAFKA_AUTH_MECHANISM=SCRAM-SHA-512
TLS_KEY=./certs/tls.key
IMAGE=app:v1@sha256:1234
BROKER=amqp://app:$(PASSWORD)@$(HOST):5672
PEERS=http://a:80,http://b:80,ops@corp.example
RUN=docker run -p 80:80 app
CLIENT_ID=q7Zk2Lw9XbT4nRv8Yc1MhP6sDf3Gj5Ka
COMMIT=4e0c93b1fb598c508b3e0f22ee905399d54d0a1b
TENANT=0b1f6471-1bf0-4dda-aec3-111122223333
MAIN=com/example/OrderServiceApplicationLauncher2
`;

/** Parts of an object's spec, as JSON. */
const FIELDS = String.raw`
{"args":[{"name":"api-token","value":"«plum»"},{"name":"url","value":"postgres://app:«plum»@db"},{"name":"service","value":"web"}]}
{"parameters":[{"name":"password","default":"«plum»"}]}
{"headers":[{"key":"X-Api-Key","value":"«plum»"}]}
{"plugin":{"metrics":{"address":"http://metrics","password":"«plum»","apiKey":"«plum»"}}}
{"helm":{"values":"replicas: 2\ndbPassword: «plum4»"}}
{"labels":{"app":"web","db-password":"«plum»","shop.example/api-token":"«plum»"}}
{"labels":{"db-pass":"«sunflower»","db_pwd":"«otterpond»","webhook-secret":"«1f86d081884c7d659a2feaa0c55ad016»"}}
{"labels":{"secret-key":"«0b1f6471-1bf0-4dda-aec3-111122223333»","secret-hash":"9f86d081884c7d659a2feaa0c55ad015"}}
{"env":[{"name":"A","value":"ledger/«sunflower»@db"},{"name":"B","value":"ledger:«sunflower»"},{"name":"DB_PASSWORD","value":"«sunflower»"}]}
{"env":[{"name":"DB_PASSWORD","value":"«postgres»"}],"args":["postgres","sts/postgres","postgres://db/postgres","library/postgres@sha256:1f2e"]}
{"command":["sh","-c","echo \"«plum»\" \\","  | docker login --password-stdin"]}
{"labels":{"ci":"«glpat-aaaabbbbccccddddeeee»"}}
{"selector":{"matchLabels":{"token":"«plum»"},"matchExpressions":[{"key":"token","operator":"In","values":["«plum»"]}]}}
{"command":["sh","-c","echo «plum» | docker login --password-stdin"]}

{"labels":{"auth":"oidc","auth-service":"canary","secret":"tls-web","app":"external-secrets"}}
{"tolerations":[{"key":"auth","value":"dedicated-pool","effect":"NoSchedule"}]}
{"secretKeyRef":{"name":"db-login","key":"password"},"secretName":"db-login","image":"shop/auth:2.0.1"}
`;

export interface Row {
  text: string;
  /** With `[redacted]` for each secret. */
  masked: string;
}

function rows(table: string): Row[] {
  return table
    .split('\n')
    .filter(Boolean)
    .map((row) => row.replaceAll('␤', '\n'))
    .map((row) => ({ text: row.replace(/[«»]/g, ''), masked: row.replace(/«.*?»/gs, '[redacted]') }));
}

export const TABLE = { lines: rows(LINES), bare: rows(BARE), settings: rows(SETTINGS), fields: rows(FIELDS) };
