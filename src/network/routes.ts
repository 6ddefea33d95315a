import type { ClientRequestArgs } from 'node:http';
import { BlockList, isIP } from 'node:net';
import type { NetworkSettings, ProxySetting } from './settings.js';

export interface Destination {
  isSecure: boolean;
  host: string;
  port: number;
}

const LOOPBACK_RANGES = ['127.0.0.0/8', '::1', '0.0.0.0'];

export function destinationOf({ host, port }: ClientRequestArgs, isSecure: boolean): Destination {
  return { isSecure, host: normaliseHost(host ?? ''), port: Number(port || (isSecure ? 443 : 80)) };
}

/** Undefined means that the connection is made directly. */
export function proxyFor(
  network: NetworkSettings,
  { isSecure, host, port }: Destination,
): ProxySetting | undefined {
  const proxy = isSecure ? network.httpsProxy : network.httpProxy;
  if (proxy === undefined || isLoopback(host)) return undefined;

  const entries = network.noProxy.split(/[\s,]+/).filter(Boolean);

  return entries.some((entry) => matchesNoProxy(entry, normaliseHost(host), port))
    ? undefined
    : proxy;
}

export function isLoopback(host: string): boolean {
  const name = normaliseHost(host);

  return /(^|\.)localhost$/.test(name) || LOOPBACK_RANGES.some((range) => isInRange(name, range));
}

/** Hosts are compared and dialled in lower case, with no brackets and no final dot. */
function normaliseHost(host: string): string {
  return host.toLowerCase().replace(/^\[|\]$|\.$/g, '');
}

function matchesNoProxy(entry: string, host: string, port: number): boolean {
  const [, written = entry, onlyPort] = /^(\[.*\]|[^:]*):(\d+)$/.exec(entry) ?? [];

  if (onlyPort !== undefined && Number(onlyPort) !== port) return false;
  if (written === '*') return true;
  if (isIP(host)) return isInRange(host, normaliseHost(written));

  const domain = normaliseHost(written).replace(/^\*?\./, '');

  return host === domain || host.endsWith(`.${domain}`);
}

/** `range` is an address or a CIDR block. Any other text matches nothing. */
function isInRange(address: string, range: string): boolean {
  const [, first = '', bits] = /^([^/]*)(?:\/(\d+))?$/.exec(range) ?? [];
  const width = isIP(first) === 4 ? 32 : 128;
  const prefix = Number(bits ?? width);

  if (!isIP(address) || !isIP(first) || prefix > width) return false;

  const list = new BlockList();
  list.addSubnet(first, prefix, familyOf(first));

  return list.check(address, familyOf(address));
}

function familyOf(address: string): 'ipv4' | 'ipv6' {
  return isIP(address) === 4 ? 'ipv4' : 'ipv6';
}
