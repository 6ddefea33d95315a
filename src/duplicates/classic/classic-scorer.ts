import type { DuplicateSettings } from '../../model/duplicates.js';
import type { Scorer } from '../scorer.js';
import { bucketByName } from './candidates.js';
import { labelOf, tagsOf } from './describe.js';
import { areComparable, featuresOf, scorePair } from './score.js';
import { createColumnNamer } from './vocabulary.js';

/** Four weighted signals over tables that share a name. `docs/duplicates.md` has the rules. */
export function classicScorer(settings: DuplicateSettings): Scorer {
  const nameColumn = createColumnNamer(settings.synonyms);

  return {
    findCandidates: bucketByName,

    *scorePairs(tables) {
      const features = tables.map((table) => featuresOf(table, nameColumn));

      for (const [index, a] of features.entries()) {
        const partners = features.slice(index + 1).filter((b) => areComparable(a.table, b.table));

        yield partners.flatMap((b) => scorePair(a, b, settings) ?? []);
      }
    },

    label: labelOf,
    tags: (members) => tagsOf(members, nameColumn),
  };
}
