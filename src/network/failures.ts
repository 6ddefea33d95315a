import { codeOf, type ErrorKind, LakemapError, messageOf } from '../model/errors.js';
import { ConnectionError, type ConnectionFailure } from './connection-error.js';
import type { NetworkSettings } from './settings.js';
import { readExtraAuthorities } from './trust.js';

/** How error messages refer to a service and to its config keys. */
export interface ServiceNames {
  /** An origin, or such as "the webhook". Never a whole address, which can hold a secret. */
  name: string;
  /** The config key or keys that its address comes from. */
  addressKey: string;
  /** The config key that names an authority for it, if it has one. */
  caKey?: string;
}

const PROXY_FAULTS = {
  PROXY_SETTING: [
    'invalid',
    'proxy_setting',
    'Write it as http://host:port or http://user:password@host:port, with the password percent-encoded.',
  ],
  PROXY_UNREACHABLE: [
    'transient',
    'proxy_unreachable',
    "Check the proxy's scheme, host and port, or list the host in NO_PROXY to go direct.",
  ],
  PROXY_UNTRUSTED: [
    'invalid',
    'certificate',
    'Set NODE_EXTRA_CA_CERTS to the PEM file of the authority that signed it.',
  ],
  PROXY_LOGIN: [
    'invalid',
    'proxy_login',
    "Write the proxy's address as http://user:password@host:port, with the password percent-encoded.",
  ],
  PROXY_REFUSED: [
    'invalid',
    'proxy_refused',
    "Ask the proxy's admin to allow that host, or list it in NO_PROXY to go direct.",
  ],
  PROXY_GATEWAY: [
    'transient',
    'proxy_refused',
    "Check the host's name. If only this network can reach it, list it in NO_PROXY.",
  ],
} satisfies Record<string, [ErrorKind, ConnectionFailure, string]>;

type ProxyCode = keyof typeof PROXY_FAULTS;

/** It has only a code and a message, since the Databricks driver keeps nothing else of an error. */
export class ProxyError extends Error {
  readonly code: ProxyCode;

  constructor(code: ProxyCode, message: string) {
    super(message);
    this.code = code;
  }
}

export function isCertificateFault(code: string): boolean {
  return /CERT|^UNABLE_TO_(VERIFY|GET_ISSUER)|^INVALID_(CA|PURPOSE)$/.test(code);
}

/** Explains why a request got no reply. */
export function classifyNetworkError(
  error: unknown,
  target: ServiceNames,
  network: NetworkSettings,
): LakemapError {
  if (error instanceof LakemapError) return error;

  const { name, addressKey } = target;

  // node-fetch starts its message with the URL, and a download link's query is a credential.
  const reason = messageOf(error).replace(/^.*?https?:\/\/\S+( failed, reason:)? /, '');
  const code = codeOf(error) ?? reason;

  if (Object.hasOwn(PROXY_FAULTS, code)) {
    const [kind, failure, cure] = PROXY_FAULTS[code as ProxyCode];

    return new ConnectionError(kind, {
      failure,
      problem: `Cannot reach ${name}: ${reason}.`,
      cure,
    });
  }

  if (isCertificateFault(code)) {
    return new ConnectionError('invalid', {
      failure: 'certificate',
      problem: code.includes('ALERT')
        ? `The client certificate for ${name} is missing or was refused (${code}).`
        : `The certificate of ${name} is not trusted (${code}).`,
      cure: cureForCertificate(code, target, network),
    });
  }

  if (/^(ENOTFOUND|EAI_\w+)$/.test(code)) {
    return new ConnectionError('transient', {
      failure: 'dns',
      problem: `Cannot reach ${name}: DNS does not know its host (${code}).`,
      cure: `Check ${addressKey}, and any VPN that it needs. If this network goes out through a proxy, set HTTPS_PROXY.`,
    });
  }

  return new ConnectionError('transient', {
    failure: 'network',
    problem: `Cannot reach ${name} (${code}).`,
    cure: `Check ${addressKey} and the network.${network.httpsProxy ? '' : ' If it goes out through a proxy, set HTTPS_PROXY.'}`,
  });
}

function cureForCertificate(code: string, target: ServiceNames, network: NetworkSettings): string {
  if (code.includes('ALERT')) return 'Give a certificate that the service accepts, with its key.';
  if (code.includes('ALTNAME')) return `It is for another host. Check ${target.addressKey}.`;

  if (/EXPIRED|NOT_YET_VALID/.test(code)) {
    return "Check this machine's clock, or ask the certificate's owner to renew it.";
  }

  if (network.extraCaPath !== undefined && readExtraAuthorities(network) === undefined) {
    return `NODE_EXTRA_CA_CERTS is ${network.extraCaPath}, which is not a readable PEM file. Correct it.`;
  }

  const settings = target.caKey ? `NODE_EXTRA_CA_CERTS or ${target.caKey}` : 'NODE_EXTRA_CA_CERTS';

  return `Set ${settings} to the PEM file of the authority that signed it: behind a proxy that inspects TLS, the proxy's.`;
}
