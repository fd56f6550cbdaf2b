// The place in a source file that a line of a stack trace names.

export interface StackFrame {
  /** As the program knows it, with forward slashes. A JVM's is made from its package. */
  path: string;
  line: number;
  /** Of the runtime, or of a package that the program depends on. */
  isLibrary: boolean;
  /** How many of the path's last steps a file must share with it. */
  leastSteps: number;
  /** Where the text names it. */
  start: number;
  end: number;
}

const PATH = String.raw`(?:[A-Za-z]:)?[^\s"'\x60()<>\[\]=,:]{1,400}`;
const FRAME = new RegExp(
  [
    // Python, whose quotes are escaped within JSON.
    String.raw`File \\?"(?<python>[^"<]{1,400}?\.py)\\?", line (?<pythonLine>\d{1,7})`,
    String.raw`(?<=\bat (?:[\w.@]{0,80}/){0,2})(?<method>[\w$.<>]{1,400})\((?<jvm>[\w$]{1,200}\.(?:java|kt|scala|groovy)):(?<jvmLine>\d{1,7})\)`,
    String.raw`(?<=\) in )(?<dotnet>[^\n]{1,400}?\.(?:cs|fs|vb)):line (?<dotnetLine>\d{1,7})`,
    // Go, Node.js, Ruby and Rust.
    String.raw`(?<=^|[\s"'(\[=]|\\t|file://)(?<file>${PATH}\.(?:go|[cm]?[jt]s|[jt]sx|rb|rs)):(?<fileLine>\d{1,7})\b`,
  ].join('|'),
  'g',
);
/** Every frame has this, which is far quicker to look for. */
const NAMES_A_LINE = /\.[a-z]{2,6}(?::|:line |\\?", line )\d/;
const LIBRARY_PATH =
  /(?:^|\/)(?:node_modules|site-packages|dist-packages|vendor|gems|pkg\/mod|\.cargo|\.rustup)\/|\/lib\/(?:python\d|ruby\/)|^\/rustc\/|^\/usr\/(?:local\/|lib\/)go[^/]*\/|\/go\/[\d.]+\/\w+\/src\/|^(?:runtime|internal\/(?:modules|process)|library\/\w+\/src)\/|@v\d/;
const INSTALLED = /\/(?:node_modules|site-packages|dist-packages|vendor)\//;
/** As a build with -trimpath names Go's own files. */
const GO_STANDARD =
  /^(?:bufio|bytes|context|crypto|database|encoding|fmt|io|log|net|os|reflect|regexp|sort|strconv|strings|sync|syscall|time)\/.*\.go$/;
const LIBRARY_PACKAGE =
  /^(?:javax?|jakarta|jdk|sun|com\.sun|kotlinx?|scala|groovy|akka|reactor|okhttp3|feign|redis|ch\.qos|org\.(?:springframework|apache|hibernate|eclipse|postgresql|jboss|flywaydb|slf4j|yaml|codehaus|glassfish)|io\.(?:netty|grpc|vertx|quarkus|micronaut|micrometer|lettuce|undertow)|com\.(?:fasterxml|google|zaxxer|mysql|mongodb|amazonaws|rabbitmq)|software\.amazon)\./;

export function framesIn(text: string): StackFrame[] {
  if (!NAMES_A_LINE.test(text)) return [];
  return [...text.matchAll(FRAME)].map(({ 0: whole, index: start, groups = {} }) => {
    const { python, method, jvm, dotnet, file, pythonLine, jvmLine, dotnetLine, fileLine } = groups;
    const named = method ? [...method.split('.').slice(0, -2), jvm].join('/') : (python ?? dotnet ?? file ?? '');
    const path = named.replace(/\\+/g, '/');
    const isLibrary = method ? LIBRARY_PACKAGE.test(method) : LIBRARY_PATH.test(path) || GO_STANDARD.test(path);
    // A library's file is not taken for a namesake, nor is a class of another package. Kotlin's folders need not follow it.
    const leastSteps = jvm?.endsWith('.java') ? path.split('/').length : isLibrary ? 3 : 1;
    return {
      path,
      leastSteps,
      line: Number(pythonLine ?? jvmLine ?? dotnetLine ?? fileLine),
      isLibrary,
      start,
      end: start + whole.length,
    };
  });
}

export function ownFrameIn(text: string): StackFrame | undefined {
  return framesIn(text).find(({ isLibrary }) => !isLibrary);
}

export function fileNameOf({ path }: Pick<StackFrame, 'path'>): string {
  return path.slice(path.lastIndexOf('/') + 1);
}

/** Those of the files whose paths end most like the frame's. */
export function closestFiles<File extends { path: string }>(
  { path, isLibrary, leastSteps }: StackFrame,
  files: readonly File[],
): File[] {
  const steps = path.split('/').toReversed();
  const shared = (file: File): number => {
    const own = file.path.split('/').toReversed();
    const differs = steps.findIndex((step, index) => step !== own[index]);
    return differs < 0 ? steps.length : differs;
  };
  const alike = files.filter((file) => isLibrary || !INSTALLED.test(file.path));
  const most = alike.reduce((best, file) => Math.max(best, shared(file)), leastSteps);
  return alike.filter((file) => shared(file) === most);
}
