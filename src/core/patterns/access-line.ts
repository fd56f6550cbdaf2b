// The lines in which a server logs a request and its answer.

export interface LoggedRequest {
  status: number;
  method?: string;
  /** Without its query. */
  path?: string;
  /** Of a gRPC call, whose `status` is then 200, 400 or 500. */
  grpcCode?: string;
}

const METHOD = '(?<method>GET|HEAD|POST|PUT|PATCH|DELETE|OPTIONS)';
const PATH = String.raw`(?:https?://[^/\s]{1,260})?(?<path>/[^\s"?\\]{0,400})`;
const STATUS = String.raw`(?<status>[1-5]\d\d)(?![\w.]| ?[mµn]s\b| bytes)`;
const HAS_STATUS = /(?<![\w.])[1-5]\d\d(?![\w.])/;
const FORMATS = [
  // The common and combined formats, Envoy, uvicorn, morgan, Serilog and ASP.NET.
  String.raw`\b${METHOD} ${PATH}(?:\?\S{0,2000}?)?(?: HTTP/[\d.]{1,3})?\\?"?:?(?: (?:[-=]{0,2}>|→|-|responded|returned)){0,2} +${STATUS}`,
  // Gin, Tornado, HAProxy.
  String.raw`\| ${STATUS} \|.{0,80}\| ${METHOD} +"${PATH}`,
  String.raw`(?:^|\s)${STATUS} ${METHOD} ${PATH}`,
  String.raw` [\d/+-]{9,40} ${STATUS} \+?\d{1,12} .{0,200}"${METHOD} ${PATH}`,
  // Rails, BusyBox.
  String.raw`(?:\bCompleted |: response:)${STATUS}`,
].map((source) => new RegExp(source));
const STATUS_FIELD = new RegExp(
  String.raw`(?:\b|_|Downstream)(?:status(?:_?code)?|response_?code|code)"?[=:] ?"?${STATUS}`,
  'i',
);
const METHOD_FIELD = new RegExp(String.raw`\b${METHOD}\b`);
const PATH_FIELD = new RegExp(
  String.raw`(?:(?:path|ur[il]|route|endpoint)"?[=:] ?"?|\b(?:GET|HEAD|POST|PUT|PATCH|DELETE) )${PATH}`,
  'i',
);
const TIMING_FIELD = /(?:duration|latency|elapsed|took|(?:response|request)_?time)\w{0,8}"?[=:]/i;
const GRPC_CODE = /\bgrpc[._]code"?[=:] ?"?(\w{2,20})/;
const GRPC_METHOD = /\bgrpc[._]method"?[=:] ?"?([\w./]{1,200})/;
const GRPC_CLIENT = /\b(?:grpc[._]component|span\.kind)"?[=:] ?"?client/;
const GRPC_FAULT = /^(?:Internal|Unavailable|Unknown|Data_?Loss)$/i;

export function requestOfLine(text: string): LoggedRequest | undefined {
  const grpcCode = GRPC_CODE.exec(text)?.[1];
  if (grpcCode && !GRPC_CLIENT.test(text)) {
    const status = GRPC_FAULT.test(grpcCode) ? 500 : grpcCode === 'OK' ? 200 : 400;
    return { status, method: GRPC_METHOD.exec(text)?.[1], grpcCode };
  }
  if (!HAS_STATUS.test(text)) return undefined;
  for (const format of FORMATS) {
    const parts = format.exec(text)?.groups;
    if (parts) return { status: Number(parts.status), method: parts.method, path: parts.path };
  }
  const status = STATUS_FIELD.exec(text)?.groups?.status;
  if (!status) return undefined;
  const method = METHOD_FIELD.exec(text)?.groups?.method;
  const path = PATH_FIELD.exec(text)?.groups?.path;
  // A status alone may be that of anything.
  return method || path || TIMING_FIELD.test(text) ? { status: Number(status), method, path } : undefined;
}
