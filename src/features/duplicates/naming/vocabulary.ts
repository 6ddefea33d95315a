// The words by which people mark a table or a schema, in the main European languages. They are
// written without accents. A word is only ever a hint: see `roles/name-hints.ts`.

import type { ExtraWords } from '../../../model/duplicates.js';
import { isNumber, plainWords, wordSet } from './words.js';

/**
 * - `backup`: says copy, and has no other meaning.
 * - `copy`, `scratch`: says copy beside a table that lacks it, but not in `ad_copy`.
 * - `trial`, `legacy`: says that it matters less, but not that its rows are elsewhere. `temp` may be a temperature.
 * - `archive`: says that it may have rows which are nowhere else.
 */
export type MarkKind = 'backup' | 'copy' | 'scratch' | 'trial' | 'legacy' | 'archive' | 'version';

export interface Mark {
  word: string;
  kind: MarkKind;
}

export type Vocabulary = Record<'inTables' | 'inSchemas', ReadonlyMap<string, MarkKind>>;

const BACKUP = `backup backups bak bkp bkup bck bk sicherung sicherungen sicherungskopie sauvegarde sauvegardes
  sauv respaldo respaldos salvataggio reservekopie zapas zapasowa zapasowe sakerhetskopia sikkerhedskopi
  sikkerhetskopi varmuuskopio zaloha`;

const COPY = `copy copies clone cloned dup duplicate restore restored rollback
  svg kopie kopien kopia kopi kopio copie copia klon duplikat`;

const OLD = `old alt oud oude ancien ancienne vieux viejo vieja antiguo antigua vecchio vecchia
  antigo antiga velho velha stary stara stare gammal gamla gammel vanha`;

const ARCHIVE = `archive archives archived archiv archief archivo archivio arquivo archiwum arkiv
  arkisto`;

const LEGACY = 'legacy deprecated obsolete';

const IN_TABLES: Record<MarkKind, string> = {
  backup: BACKUP,
  copy: `${COPY} ${OLD}`,
  scratch: 'tmp scratch wip zz zzz delete todelete loeschen borrar supprimer',
  trial: 'test temp dev draft adhoc',
  legacy: LEGACY,
  archive: ARCHIVE,
  version: 'new latest final neu nieuw nouveau nuevo nuovo novo nowy nowa',
};

const IN_SCHEMAS: Partial<Record<MarkKind, string>> = {
  backup: BACKUP,
  copy: COPY,
  scratch: `sandbox sandboxes sbx scratch tmp temp playground adhoc workbench werkbank spielwiese sandkasten zandbak
    speeltuin sable brouillon arenero piaskownica sandlada sandkasse`,
  legacy: `${LEGACY} ${OLD}`,
  archive: ARCHIVE,
};

/** These are part of what a table is about, but beside a table that lacks them they say to keep it. */
export const KEPT_ON_PURPOSE = wordSet(`
  history hist historic historical historie historique historico storico historia historik
  frozen freeze sealed locked signed submitted scelle scelles
  retention retained legal litigation audit compliance regulatory evidence purged
  template templates vorlage modele plantilla seed`);

const BEFORE = wordSet('pre before vor avant antes prima voor przed fore innan');
const CHANGE =
  /^(migra|upgrade|update|fix|hotfix|release|cutover|backfill|deploy|refactor|change|merge|fusion|move|umstell|umzug|flytt|maj$)/;
const TICKETS = wordSet('jira ticket inc chg bug');

/**
 * Whether two words give the reason for a backup, as in `orders_pre_migration` and `orders_jira4821`.
 * Those in `orders_pre_tax` and `orders_pre_2020` do not.
 */
export function isReasonAt(words: string[], index: number): boolean {
  const [word = '', next = ''] = [words[index], words[index + 1]];

  return (BEFORE.has(word) && CHANGE.test(next)) || (TICKETS.has(word) && isNumber(next));
}

export function vocabularyWith({ copy, archive }: ExtraWords): Vocabulary {
  const extra = (words: string[], kind: MarkKind): [string, MarkKind][] =>
    words.flatMap(plainWords).map((word) => [word, kind]);

  const toMap = (lists: Partial<Record<MarkKind, string>>): Map<string, MarkKind> =>
    new Map([
      ...Object.entries(lists).flatMap(([kind, words]) =>
        extra([...wordSet(words)], kind as MarkKind),
      ),
      ...extra(copy, 'copy'),
      ...extra(archive, 'archive'),
    ]);

  return { inTables: toMap(IN_TABLES), inSchemas: toMap(IN_SCHEMAS) };
}

export const BUILT_IN_VOCABULARY = vocabularyWith({ copy: [], archive: [] });

export function marksAmong(words: string[], kinds: ReadonlyMap<string, MarkKind>): Mark[] {
  return words.flatMap((word) => {
    const kind = kinds.get(word);

    return kind ? { word, kind } : [];
  });
}
