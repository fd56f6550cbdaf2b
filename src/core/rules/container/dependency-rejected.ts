import { databaseOf } from '../../analysis/calls/databases';
import { linesBeforeExit } from '../../analysis/fatal-line';
import { stepThatBrought } from '../../analysis/rollouts/revisions';
import type { Detection } from '../../model/detection';
import type { Fix } from '../../model/finding';
import { distinctRefs, refKey, type ObjectRef } from '../../model/ref';
import { messagePattern, type MessagePattern } from '../../patterns/message-pattern';
import { append } from '../../util/collections';
import { counted } from '../../util/format';
import type { World } from '../../world/world';
import {
  CONTAINER_EFFECTS,
  containerErrors,
  describeContainerError,
  enduredErrors,
  errorWords,
  failingContainerWords,
  type ContainerError,
} from '../container-errors';
import type { Rule } from '../rule';

interface Rejection {
  variant: string;
  wording: MessagePattern;
  brief: string;
  does: string;
  fix: Fix;
  /** In place of `fix`, for a server that refuses several clients. */
  serverFix?: Fix;
  /** The server's state, which no client can fix. */
  isOfServer?: boolean;
}

// Each has the words of MySQL, PostgreSQL, Redis, MongoDB, and then of others.
const REJECTIONS: readonly Rejection[] = [
  {
    variant: 'credentials',
    wording: messagePattern([
      ['MySQL', /Access denied for user/, "ERROR 1045 (28000): Access denied for user 'till'@'10.1.0.4'"],
      [
        'MySQL',
        /is not allowed to connect to this (?:MySQL|MariaDB)/,
        "Host '10.1.0.4' is not allowed to connect to this MySQL server",
      ],
      [
        'PostgreSQL',
        /password authentication failed for user/,
        'FATAL:  password authentication failed for user "till"',
      ],
      ['PostgreSQL', /no pg_hba\.conf entry/, 'FATAL:  no pg_hba.conf entry for host "10.1.0.4"'],
      ['PostgreSQL', /FATAL: {1,2}role "[^"]{1,80}" does not exist/, 'FATAL:  role "till" does not exist'],
      ['Redis', /WRONGPASS/, 'WRONGPASS invalid username-password pair'],
      ['Node.js mysql', /ER_NOT_SUPPORTED_AUTH_MODE/, 'Error: ER_NOT_SUPPORTED_AUTH_MODE: Client does not support'],
      ['Redis', /invalid username-password pair/, 'WRONGPASS invalid username-password pair or user is disabled.'],
      ['Elasticsearch', /unable to authenticate user \[/, 'unable to authenticate user [till] for REST request [/]'],
      ['Redis', /NOAUTH /, 'NOAUTH Authentication required.'],
      ['Redis', /ERR invalid password/, 'ERR invalid password'],
      ['MongoDB', /Mongo\w{1,30}: (?:bad auth|Authentication failed)/, 'MongoServerError: Authentication failed.'],
      ['PyMongo', /OperationFailure: Authentication failed/, 'pymongo.errors.OperationFailure: Authentication failed.'],
      ['MongoDB’s Go driver', /\(AuthenticationFailed\)/, '(AuthenticationFailed) Authentication failed.'],
      [
        'MongoDB’s Java driver',
        /Exception authenticating MongoCredential/,
        'MongoSecurityException: Exception authenticating MongoCredential',
      ],
      ['SQL Server', /Login failed for user/, "Login failed for user 'till'."],
      ['RabbitMQ', /ACCESS[_-]REFUSED/, 'ACCESS_REFUSED - Login was refused'],
      ['Kafka', /SaslAuthenticationException/, 'org.apache.kafka.common.errors.SaslAuthenticationException'],
      ['Oracle', /ORA-01017/, 'ORA-01017: invalid username/password; logon denied'],
      ['PostgreSQL’s clients', /Error: 28P01/, 'Error: 28P01'],
    ]),
    brief: 'its login is refused',
    does: 'refuses its credentials',
    fix: {
      title: 'Correct the user name or password that it is given',
      detail:
        'A changed Secret reaches env only in new pods. A database on a reused volume keeps the password that it was first given.',
    },
    serverFix: {
      title: 'Make the account’s password on the server and in its clients’ Secret the same',
      detail: 'Several clients are refused, so either the account or what they share has changed.',
    },
  },
  {
    variant: 'database',
    wording: messagePattern(
      /Unknown database '|(?:FATAL|pq|error): {1,2}database "[^"]{1,80}" does not exist|permission denied for (?:database|schema|table|relation)|command denied to user/,
    ),
    brief: 'its database is missing or closed to it',
    does: 'has no such database, or grants no access to it',
    fix: { title: 'Correct the database’s name, or create it and grant access' },
  },
  {
    variant: 'read-only',
    wording: messagePattern(
      /running with the --(?:super-)?read-only option|cannot execute [A-Z ]{1,30} in a read-only transaction|(?:READONLY|ReadOnlyError:) You can't write|NotWritablePrimary/,
    ),
    brief: 'its database is read-only',
    does: 'is read-only',
    isOfServer: true,
    fix: { title: 'Point its clients at the primary, or make the server writable' },
  },
  {
    variant: 'connections',
    wording: messagePattern([
      [
        'MySQL',
        /(?:1040\b.{0,20}|Exception: |Error: |message from server: +")Too many connections/,
        'ERROR 1040 (HY000): Too many connections',
      ],
      [
        'MySQL',
        /has exceeded the 'max_user_connections'/,
        "User 'till' has exceeded the 'max_user_connections' resource",
      ],
      [
        'MySQL',
        /more than 'max_user_connections'/,
        "User till already has more than 'max_user_connections' active connections",
      ],
      [
        'MySQL',
        /blocked because of many connection errors/,
        "Host '10.1.0.4' is blocked because of many connection errors",
      ],
      ['PostgreSQL', /too many clients already/, 'FATAL:  sorry, too many clients already'],
      ['PostgreSQL', /remaining connection slots are reserved/, 'FATAL:  remaining connection slots are reserved'],
      ['PostgreSQL', /too many connections for (?:role|database)/, 'FATAL:  too many connections for role "till"'],
      ['Redis', /max number of clients reached/, 'ERR max number of clients reached'],
    ]),
    brief: 'its database is out of connections',
    does: 'has no connection to spare',
    isOfServer: true,
    fix: { title: 'Shrink the clients’ pools, or raise the server’s limit' },
  },
];
/** A server's own record of turning a client away. */
const OF_THE_SERVER =
  /\[(?:Note|Warning)\] |\[\d{1,7}\] (?:\S{1,130}@\S{1,130} )?(?:FATAL|ERROR|DETAIL): {2}|probe (?:failed|errored)/;
const NO_DATABASE =
  /No DataSource set|DialectResolutionInfo|determine Dialect|JdbcEnvironment|JDBC Connection|Could not create connection to database/;
const MAX_CLIENTS = 3;

export const dependencyRejected: Rule = {
  cause: 'container.dependency-rejected',
  about: {
    when: 'A database or broker is reached, and refuses: the credentials, the database, a write, or one more connection. A warning if the program carries on. The server comes first if it is read-only or out of connections, or refuses several workloads',
    notFor: 'A server that cannot be reached, a server’s own log of a refused client',
  },
  explains: [...CONTAINER_EFFECTS, 'container.crash', 'container.dependency-rejected'],
  detect: (world) =>
    REJECTIONS.flatMap((rejection) => {
      const fatal = containerErrors(world, rejection.wording, OF_THE_SERVER);
      // A server's log, pasted alone, is about the client that it turns away.
      const endured = enduredErrors(world, rejection.wording, fatal)
        .filter(({ text }) => !OF_THE_SERVER.test(text) || (world.pods.length === 0 && text.includes('FATAL')))
        .map((error) => (diesOfIt(world, error) ? { ...error, isEndured: false, tier: undefined } : error));
      const errors = [...fatal, ...endured];
      return [
        ...describeServers(world, rejection, errors),
        ...errors.map((error) => describe(world, rejection, error)),
      ];
    }),
};

/** A framework logs the refusal, and dies later of having no database. */
function diesOfIt(world: World, { subject, name = '' }: ContainerError): boolean {
  const lines = (subject && world.log(subject, name)) ?? [];
  return linesBeforeExit(lines).some((index) => NO_DATABASE.test(lines[index] ?? ''));
}

/** One client's login may be wrong, but a server that refuses several is what they have in common. */
function describeServers(world: World, rejection: Rejection, errors: readonly ContainerError[]): Detection[] {
  const { variant, does, fix, serverFix = fix, isOfServer } = rejection;
  // A client that has just changed may have been pointed at a replica, or given too large a pool.
  const clients = errors.flatMap(({ pod, ...error }) => (pod && !stepThatBrought(world, pod) ? { ...error, pod } : []));
  const ownersOf = (some: typeof clients): ObjectRef[] => distinctRefs(some.map(({ pod }) => world.rolloutOf(pod.ref)));
  const mayGuess = ownersOf(clients).length > 1;
  const byServer = new Map<string, (typeof clients)[number][]>();
  const servers = new Map<string, ObjectRef>();
  for (const client of clients) {
    const server = databaseOf(world, client.pod, client.name ?? '', client.text, mayGuess)?.workload;
    if (!server) continue;
    servers.set(refKey(server), server);
    append(byServer, refKey(server), client);
  }
  return [...servers].flatMap(([key, server]): Detection[] => {
    const refused = byServer.get(key) ?? [];
    const [first] = refused;
    const owners = ownersOf(refused);
    if (!first || (!isOfServer && owners.length < 2)) return [];
    const others = owners.length > 1 ? ` and ${counted(owners.length - 1, 'other workload')}` : '';
    return [
      {
        subject: server,
        variant,
        affects: owners.flatMap((owner) => world.podsOf(owner).map(({ ref }) => ref)),
        severity: 'error',
        certainty: 'likely',
        brief: isOfServer ? does : 'refuses its clients',
        summary: `${server.kind} ${server.name} ${isOfServer ? does : 'refuses its clients'}, by what it tells ${owners[0]?.name}${others}: ${errorWords(first)}`,
        evidence: refused.slice(0, MAX_CLIENTS).map(({ evidence }) => evidence),
        fixes: [serverFix],
      },
    ];
  });
}

function describe(world: World, { variant, brief, does, fix }: Rejection, error: ContainerError): Detection {
  const summary = `${failingContainerWords(error)} reaches a server that ${does}: ${errorWords(error)}`;
  return { ...describeContainerError(world, error, { brief, summary, fix }), variant };
}
