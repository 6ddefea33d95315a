import { readFileSync } from 'node:fs';
import { messageOf } from '../model/errors.js';
import type { ConfigFile } from './config-file.js';
import type { KeyPath } from './validate.js';

/** Reads the PEM file that the key at `at` names, if it names one. */
export function readCertificate(
  written: string | undefined,
  file: ConfigFile,
  at: KeyPath,
): string | undefined {
  if (written === undefined) return undefined;

  const { path, pem } = readPem(written, file, at);
  if (/-----BEGIN CERTIFICATE-----.*-----END CERTIFICATE-----/s.test(pem)) return pem;

  throw file.error(at, `${path} holds no certificate. Convert it to PEM format.`);
}

export function readPrivateKey(
  written: string | undefined,
  file: ConfigFile,
  at: KeyPath,
): string | undefined {
  if (written === undefined) return undefined;

  const { path, pem } = readPem(written, file, at);
  if (/-----BEGIN (?!ENCRYPTED)[A-Z ]*PRIVATE KEY-----/.test(pem)) return pem;

  throw file.error(at, `${path} holds no private key. Name an unencrypted one, in PEM format.`);
}

function readPem(written: string, file: ConfigFile, at: KeyPath): { path: string; pem: string } {
  const path = file.resolvePath(written);

  try {
    return { path, pem: readFileSync(path, 'utf8') };
  } catch (error) {
    throw file.error(at, `cannot be read (${messageOf(error)}). Check the path.`);
  }
}
