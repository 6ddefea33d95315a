// The holds that somebody has asked for: by a tag, a comment or the config.

import type { ReportSettings } from '../../config/report-settings.js';
import type { Hold } from '../../model/duplicates.js';
import type { Tag } from '../../model/inventory.js';
import { fullName, keyOf, type ObjectName, type TableName } from '../../model/names.js';
import { compilePattern } from '../../model/patterns.js';
import { tagText } from '../../model/tags.js';
import type { View } from '../../store/schema.js';
import { truncate } from '../../text/phrases.js';
import { readRecords } from '../inventory/store/records.js';
import type { Candidate } from './candidates.js';
import { holdTagTest, isRoutineTag, needsReading, saysToKeep } from './hold-words.js';

const LONGEST_QUOTE = 120;

/** Reads what is needed for many tables at once. Call the result with one of them. */
export async function readRequestedHolds(
  view: View,
  candidates: Candidate[],
  { keep, hold_tags }: ReportSettings,
): Promise<(candidate: Candidate) => Hold[]> {
  const isHoldTag = holdTagTest(hold_tags);
  const patterns = keep.map((written) => ({ written, pattern: compilePattern(written, true) }));

  const { tagsOf, commentOf } = await readNotes(
    view,
    candidates.flatMap(({ table, keeper }) => [table.name, keeper.name, ...placesOf(table.name)]),
  );

  const columnTags = await readRecords(
    view,
    'column_tags',
    candidates.map(({ key }) => key),
  );

  const ownHolds = ({ key, table, keeper, copy }: Candidate): Hold[] => {
    // A table that was replaced had a life of its own, so its tags and its comment are no surprise.
    const isMadeAsCopy = copy.evidence.every(({ kind }) => kind !== 'replaced' && kind !== 'alike');

    // Copying takes no tags along, so one that the keeper lacks was put there on purpose.
    const isOwn = (tag: Tag): boolean =>
      isMadeAsCopy &&
      !isRoutineTag(tag) &&
      !tagsOf(keeper.name).some(({ name, value }) => name === tag.name && value === tag.value);

    // A clone does take its source's comment, which is then not about the clone.
    const comment = isMadeAsCopy && table.comment === keeper.comment ? '' : (table.comment ?? '');
    const isHeld = saysToKeep(comment) || (isMadeAsCopy && needsReading(comment));

    return [
      ...tagsOf(table.name).flatMap((tag) =>
        isHoldTag(tag) || isOwn(tag) ? tagHold('It', tag) : [],
      ),
      ...(columnTags.get(key) ?? [])
        .flatMap(({ content }) => content.filter(isHoldTag))
        .map((tag) => tagHold(`Its column ${tag.column}`, tag)),
      ...(isHeld ? [commentHold('It', comment)] : []),
    ];
  };

  const holdsOfPlace = (place: ObjectName): Hold[] => [
    ...tagsOf(place).flatMap((tag) => (isHoldTag(tag) ? tagHold(fullName(place), tag) : [])),
    ...(saysToKeep(commentOf(place)) ? [commentHold(fullName(place), commentOf(place))] : []),
  ];

  return (candidate) => [
    ...ownHolds(candidate),
    ...placesOf(candidate.table.name).flatMap(holdsOfPlace),
    ...patterns
      .filter(({ pattern }) => pattern.test(candidate.copy.table))
      .map(
        ({ written }): Hold => ({
          kind: 'config',
          message: `It matches "${written}" in cleanup.keep.`,
        }),
      ),
  ];
}

function tagHold(subject: string, tag: Tag): Hold {
  return { kind: 'tag', message: `${subject} is tagged ${tagText(tag)}.` };
}

function commentHold(subject: string, comment: string): Hold {
  return {
    kind: 'comment',
    message: `${subject} has the comment "${truncate(comment, LONGEST_QUOTE)}".`,
  };
}

function placesOf({ catalog, schema }: TableName): ObjectName[] {
  return [{ catalog, schema }, { catalog }];
}

/** The tags of any of these objects, and the comments of those that are catalogs or schemas. */
async function readNotes(
  view: View,
  names: ObjectName[],
): Promise<{ tagsOf(name: ObjectName): Tag[]; commentOf(name: ObjectName): string }> {
  const keys = names.map(keyOf);
  const tags = new Map<string, Tag[]>();
  const comments = new Map<string, string>();

  for (const kind of ['catalog_tags', 'schema_tags', 'table_tags'] as const) {
    for (const [key, reports] of await readRecords(view, kind, keys))
      tags.set(
        key,
        reports.flatMap(({ content }) => content),
      );
  }

  for (const kind of ['catalogs', 'schemas'] as const) {
    for (const [key, reports] of await readRecords(view, kind, keys))
      comments.set(key, reports.find(({ content }) => content.comment)?.content.comment ?? '');
  }

  return {
    tagsOf: (name) => tags.get(keyOf(name)) ?? [],
    commentOf: (name) => comments.get(keyOf(name)) ?? '',
  };
}
