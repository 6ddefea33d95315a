import { randomUUID } from 'node:crypto';
import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { generate } from 'selfsigned';

let common;

/** The same one for every caller, since trusting a new certificate means loading every authority again. */
export async function commonCertificate(folder) {
  common ??= generateCertificate();

  return saved(await common, folder);
}

/** A self-signed certificate for loopback, in memory and in files. */
export async function createCertificate(folder) {
  return saved(await generateCertificate(), folder);
}

function generateCertificate() {
  // Of two trusted certificates with one subject, OpenSSL tries only the first.
  const subject = [{ name: 'commonName', value: randomUUID() }];

  return generate(subject, {
    algorithm: 'sha256',
    keyType: 'ec',
    extensions: [
      {
        name: 'subjectAltName',
        altNames: [
          { type: 7, ip: '127.0.0.1' },
          { type: 2, value: 'localhost' },
        ],
      },
    ],
  });
}

function saved({ private: key, cert }, folder) {
  const paths = { keyPath: join(folder, 'key.pem'), certPath: join(folder, 'cert.pem') };
  writeFileSync(paths.keyPath, key, { mode: 0o600 });
  writeFileSync(paths.certPath, cert);

  return { key, cert, ...paths };
}
