// An error may print the object that it refuses, with a Secret's values under any name.

const BODY = '{…}';
/** Go prints strings with no quotes, so brackets cannot be counted: a body ends at the last that could close it. */
const ECHOES: readonly RegExp[] = [
  // The API server. Labels and selectors are what their errors are about.
  /(Invalid value: )(?<!(?:[sS]elector|[lL]abels|roleRef|IPs)\]?: Invalid value: )\\{0,3}"?(?:&?[\w.*[\]]{0,80}\{|\[?map\[|\[\{)(?:(?:(?!Invalid value: ).)*(?:\}|(?<!\[\d{1,4})\])\\{0,3}"?(?=: )|.*)/g,
  // kubectl's patch, which is on a line of its own unless another tool passes it on.
  /(applying patch:(?:\s|\\n){0,8})\{(?:.*\}(?=(?:\s|\\n){1,8}to:)|.*)/g,
  /^()\{"(?:data":\{(?!.*"errors":)|stringData":\{|metadata":\{"annotations":\{.*last-applied).*/gm,
  // The JSON decoder's excerpts.
  /(byte of |bigger context )\.\.\.\|(?:.*?\|\.\.\.(?=, bigger context )|.*\|\.\.\.|.*)/g,
  /(, parsing \d{1,9} )\.\.\..*/g,
  // Go's maps and structs.
  /((?:\b|\\n)(?:data|stringData|binaryData)\\{0,3}"?:)map\[(?:.*\]|.*)/g,
  /((?:\b(?:core|v1)\.|&)(?:Secret|PodSpec|PodTemplateSpec)(?=\{.)|\w(?=\{Value:))\{(?:.*\}|.*)/g,
];
const MAY_ECHO = /Invalid value: |applying patch:|^\{"[dsm]|\.\.\.\||, parsing \d|:map\[|\w\{/m;

/** Leaves the object's name, the field and the reason. */
export function withoutEchoes(text: string): string {
  return MAY_ECHO.test(text) ? ECHOES.reduce((result, echo) => result.replace(echo, `$1${BODY}`), text) : text;
}
