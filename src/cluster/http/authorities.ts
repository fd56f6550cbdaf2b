import { existsSync, readdirSync } from 'node:fs';
import { delimiter, join } from 'node:path';
import tls from 'node:tls';
import { variable } from '../auth/environment';
import type { LoginFiles } from '../auth/files';

const LINUX_BUNDLES = [
  '/etc/ssl/certs/ca-certificates.crt',
  '/etc/pki/tls/certs/ca-bundle.crt',
  '/etc/ssl/ca-bundle.pem',
  '/etc/ssl/cert.pem',
];

/** kubectl trusts the system's authorities, where a company's own is installed. Node trusts only its built-in ones. */
export function systemAuthorities(files: LoginFiles): string[] {
  // Since Node 22.15. It is the only way into the stores of macOS and Windows.
  const { getCACertificates } = tls as { getCACertificates?: (store: string) => string[] };
  const paths = [
    variable('SSL_CERT_FILE') || LINUX_BUNDLES.find((file) => existsSync(file)),
    variable('NODE_EXTRA_CA_CERTS'),
    ...(variable('SSL_CERT_DIR') ?? '').split(delimiter).flatMap(filesIn),
  ];
  const read = paths.flatMap((file) => {
    try {
      return file ? files.read(file) : [];
    } catch {
      return [];
    }
  });
  return [...read, ...(getCACertificates?.('system') ?? []), ...tls.rootCertificates];
}

function filesIn(folder: string): string[] {
  try {
    return readdirSync(folder).map((name) => join(folder, name));
  } catch {
    return [];
  }
}
