// The next step that a program's last words call for.
import type { Fix } from '../model/finding';
import { wordingPattern } from '../patterns/message-pattern';

/** The wording, which may capture a name; the step, with `%` for that name; what stands in for it; and the detail. */
type Step = readonly [wording: RegExp, title: string, unnamed: string, detail: string];

const STEPS: readonly Step[] = [
  [
    wordingPattern([
      ['Python', /KeyError: '([A-Z][A-Z\d]*_[A-Z\d_]+)'/, "KeyError: 'DATABASE_URL'"],
      ['Ruby', /key not found: "([A-Z][A-Z\d]*_[A-Z\d_]+)"/, 'key not found: "DATABASE_URL" (KeyError)'],
      ['Spring', /Could not resolve placeholder '([\w.-]+)'/, "Could not resolve placeholder 'db.url' in value"],
      ['a shell', /(\w+): (?:unbound variable|parameter (?:null or )?not set)/, 'sh: DB_HOST: parameter not set'],
      [
        'many',
        /\b([A-Z][A-Z\d]*_[A-Z\d_]+)\W? (?:[a-z]+ ){0,3}(?:not (?:set|defined|provided)|required|missing|unset|empty|must be set)/,
        'DB_HOST is not set',
      ],
      ['many', /(?:[Mm]issing|[Rr]equired) (?:[a-z]+:? ){0,3}\W?([A-Z][A-Z\d]*_[A-Z\d_]+)/, 'missing variable DB_HOST'],
      ['Rust', /NotPresent|environment variable not found/, 'called `Result::unwrap()` on an `Err` value: NotPresent'],
    ]),
    'Set % in the container’s env',
    'the missing variable',
    'If it comes from a ConfigMap or a Secret, check the key’s name there.',
  ],
  [
    wordingPattern([['Python, Ruby', /(?:KeyError: '|key not found: ")([A-Z][A-Z\d]+)['"]/, "KeyError: 'PORT'"]]),
    'If % is a variable, set it in the container’s env',
    '',
    'It may also be a key in the program’s own data. The last frame of the stack trace shows which.',
  ],
  [
    wordingPattern([
      ['Python', /No module named '?([\w.]+)/, "ModuleNotFoundError: No module named 'yaml'"],
      ['Node.js', /Cannot find (?:module|package) '([^']+)'/, "Error: Cannot find module 'express'"],
      ['Java', /(?:ClassNotFoundException:|NoClassDefFoundError:|load main class) ([\w./$]+)/, 'load main class a.B'],
      ['Ruby', /cannot load such file -- (\S+)/, 'cannot load such file -- rack (LoadError)'],
      ['.NET', /Could not load file or assembly '([\w.]+)/, "Could not load file or assembly 'Npgsql, Version=8"],
      ['ld.so', /loading shared librar(?:ies:|y) ([\w.+-]+)/, 'error while loading shared libraries: libssl.so.3'],
    ]),
    'Add % to the image',
    '',
    'If the image has it, check the working directory, and that no volume is mounted over it.',
  ],
  [
    wordingPattern([
      ['Java', /NoSuchMethodError|UnsupportedClassVersionError/, 'java.lang.UnsupportedClassVersionError: a/B'],
      ['Python', /cannot import name|undefined symbol/, "ImportError: cannot import name 'url_quote'"],
      ['ld.so', /GLIBC\w*_[\d.]+' not found/, "version `GLIBC_2.34' not found"],
    ]),
    'Rebuild the image with versions of its runtime and libraries that match',
    '',
    'The program was built against another version than the one in the image.',
  ],
  [
    wordingPattern([
      ['Go', /flag provided but not defined: (\S+)/, 'flag provided but not defined: -wokers'],
      [
        'many',
        /(?:[Uu]nknown|[Uu]nrecognized|[Ii]nvalid|[Nn]o such|[Uu]nexpected) (?:VM )?(?:flag|option|argument)s?:? ['"]?([\w:+-]+)/,
        'unknown flag: --wokers',
      ],
    ]),
    'Remove or correct % in the container’s arguments',
    '',
    'This version of the program does not know it.',
  ],
  [
    wordingPattern([
      ['Flyway, Rails', /FlywayException|FlywayValidate|PendingMigration|[Ll]iquibase/, 'PendingMigrationError'],
      ['many', /[Mm]igrat\w+ .{0,80}(?:fail|error|mismatch)|[Ff]ailed .{0,30}migrat/, 'Migration V7 failed'],
      ['golang-migrate, Alembic', /Dirty database version|Can't locate revision/, 'Dirty database version 7'],
      ['SQL', /(?:relation|column|Table) \S+ does(?: not|n't) exist|no such table/, 'relation "a" does not exist'],
    ]),
    'Bring the database’s schema to the version that this image expects',
    '',
    'Repair or run the migration. Rolling the image back does not undo one.',
  ],
  [
    wordingPattern([
      ['Python, Node.js', /[Nn]o such file or directory(?::|, \w+) '([^']+)'/, "no such file or directory, open '/a'"],
      ['Go, a shell', /(\/[\w./-]+)['"]?:? (?:\(|failed \(2: )?[Nn]o such file/, 'open /a: no such file or directory'],
      ['Java, .NET', /FileNotFound|NoSuchFileException|[Nn]o such file/, 'System.IO.FileNotFoundException'],
    ]),
    'Mount % or add it to the image',
    'the missing file',
    'Compare its path with the container’s mountPath and the keys of the ConfigMap or Secret.',
  ],
  [
    wordingPattern([
      [
        'Go, Java, Node.js',
        /x509: |PKIX path|certificate verify failed|self.signed cert/,
        'x509: certificate has expired',
      ],
    ]),
    'Renew the server’s certificate, or mount the CA that signed it',
    '',
    'The certificate must also name the host that the program calls.',
  ],
  [
    wordingPattern([
      ['Go, Python, Java', /(?:parsing|base 10:|input string:) (["'][^"']{0,60}["'])/, 'strconv.Atoi: parsing "ten"'],
      ['nginx', /unknown directive ("[^"]+")/, 'unknown directive "lisen"'],
      ['parsers', /yaml: |unmarshal|JSONDecodeError|(?:Scanner|Parser?)(?:Error|Exception)/, 'yaml: line 3: bad'],
      ['many', /(?:[Ii]nvalid|pars\w+|validat\w+) config|Failed to bind properties/, 'error parsing config'],
    ]),
    'Correct % in its configuration',
    'the value or line that it names',
    'Look in the container’s env, and in the ConfigMaps and Secrets that it mounts.',
  ],
  [
    wordingPattern([['a shell, glibc', /[Ii]llegal instruction|SIGILL|CPU does not support/, 'Illegal instruction']]),
    'Run a build that the node’s CPU supports',
    '',
    'A virtual machine’s CPU type may hide instructions, such as AVX, that its host has.',
  ],
  [
    wordingPattern([['client-go', /leader ?election lost/, 'leader election lost']]),
    'Check the API server’s latency and the pod’s CPU limit',
    '',
    'It could not renew its Lease in time.',
  ],
  [
    wordingPattern([
      ['Go', /nil pointer|nil map|out of range|concurrent map/, 'invalid memory address or nil pointer dereference'],
      ['others', /NullPointer|NullReference|TypeError|AttributeError|NoMethodError|SyntaxError/, 'TypeError: a'],
    ]),
    'Run the last version that worked, and report the stack trace to the program’s authors',
    '',
    'The program’s own code fails. Its top frame shows which setting or input it did not expect.',
  ],
];

export function stepAfter(words: string): Fix | undefined {
  for (const [wording, title, unnamed, detail] of STEPS) {
    const match = wording.exec(words);
    if (match) return { title: title.replace('%', () => match.slice(1).find(Boolean) ?? unnamed), detail };
  }
  return undefined;
}
