import { readFileSync } from 'node:fs';
import { messageOf } from '../model/errors.js';
import type { ConfigFile } from './config-file.js';
import type { KeyPath } from './validate.js';

/** Reads the PEM file that the key at `at` names, if it names one. */
type PemReader = (written: string | undefined, file: ConfigFile, at: KeyPath) => string | undefined;

export const readCertificate = pemReader(
  /-----BEGIN CERTIFICATE-----.*-----END CERTIFICATE-----/s,
  'holds no certificate. Convert it to PEM format.',
);

export const readPrivateKey = pemReader(
  /-----BEGIN (?!ENCRYPTED)[A-Z ]*PRIVATE KEY-----/,
  'holds no private key. Name an unencrypted one, in PEM format.',
);

function pemReader(expected: RegExp, complaint: string): PemReader {
  return (written, file, at) => {
    if (written === undefined) return undefined;

    const path = file.resolvePath(written);

    try {
      const pem = readFileSync(path, 'utf8');
      if (expected.test(pem)) return pem;
    } catch (error) {
      throw file.error(at, `cannot be read (${messageOf(error)}). Check the path.`);
    }

    throw file.error(at, `${path} ${complaint}`);
  };
}
