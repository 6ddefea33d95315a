import { hash } from 'node:crypto';
import { sortedByKey } from '../../model/collections.js';

export interface DatasetUrnParts {
  platform: string;
  instance?: string | undefined;
  name: string;
  env: string;
}

export function platformUrn(platform: string): string {
  return `urn:li:dataPlatform:${escaped(platform)}`;
}

export function datasetUrn({ platform, instance, name, env }: DatasetUrnParts): string {
  const qualified = instance ? `${instance}.${name}` : name;

  return `urn:li:dataset:(${platformUrn(platform)},${escaped(qualified)},${env.toUpperCase()})`;
}

export function fieldUrn(dataset: string, fieldPath: string): string {
  return `urn:li:schemaField:(${dataset},${escaped(fieldPath)})`;
}

export function instanceUrn(platform: string, instance: string): string {
  return `urn:li:dataPlatformInstance:(${platformUrn(platform)},${escaped(instance)})`;
}

export function containerUrn(key: Record<string, string | undefined>): string {
  return `urn:li:container:${hash('md5', asciiJson(sortedByKey(key)))}`;
}

export function tagUrn(name: string, value?: string | null): string {
  return `urn:li:tag:${escaped(value ? `${name}:${value}` : name)}`;
}

export function domainUrn(domain: string): string {
  return domain.startsWith('urn:li:domain:') ? domain : `urn:li:domain:${domain}`;
}

export function userUrn(name: string): string {
  return /^urn:li:corp(user|Group):/.test(name) ? name : `urn:li:corpuser:${escaped(name)}`;
}

export function groupUrn(name: string): string {
  return /^urn:li:corp(user|Group):/.test(name) ? name : `urn:li:corpGroup:${escaped(name)}`;
}

/** JSON as Python writes it, with nothing outside printable ASCII. */
export function asciiJson(value: unknown): string {
  return JSON.stringify(value).replace(
    /[\u007f-\uffff]/g,
    (unit) => `\\u${unit.charCodeAt(0).toString(16).padStart(4, '0')}`,
  );
}

/** Escapes only the characters that have a meaning in a URN. */
export function escaped(part: string): string {
  return part.replace(/[,()\u241f]/g, (character) =>
    character === '(' || character === ')'
      ? `%${character.charCodeAt(0).toString(16)}`
      : encodeURIComponent(character),
  );
}
