import sql, { type Sql } from 'sql-template-tag';
import { z } from 'zod';
import { isKind, LakemapError } from '../../../model/errors.js';
import type { InventoryRecord } from '../../../model/inventory.js';
import type { Member, PrincipalType } from '../../../model/principals.js';
import type { Access } from '../../../model/probe.js';
import type { Cursor, Page } from '../../../model/reads.js';
import { allOf, from, type QueryContext, sortsAfter } from '../queries/fragments.js';
import type { RelationName } from '../relations.js';
import { name, packedList, text } from '../rows/cells.js';
import { inCanonicalOrder } from '../rows/inventory.js';
import { toPages } from '../rows/pages.js';
import type { RelationStatuses, Row, SystemTables } from '../system-tables.js';
import { type MembershipSource, toMembershipRecord } from './membership-source.js';

const SORT_KEY = ['group_name'];
const TYPES: PrincipalType[] = ['user', 'group', 'service_principal'];

const groupRow = z.object({
  group_name: name,
  group_id: text,
  packed: packedList(
    z.object({ member_id: text, member_display: text, member_type: text, member_email: text }),
  ),
});

/** A `group_membership` file or table, which has a row for each direct member of a group. */
export class TableMembership implements MembershipSource {
  readonly relations: RelationName[] = ['group_membership'];
  readonly #tables: SystemTables;
  readonly #options: { pageSize: number; isNamed: boolean };

  /** `isNamed` means that the config names the table, so that its absence is an error. */
  constructor(tables: SystemTables, options: { pageSize: number; isNamed: boolean }) {
    this.#tables = tables;
    this.#options = options;
  }

  async access({ group_membership: status }: RelationStatuses): Promise<Access> {
    if (status === undefined) return { state: 'off' };
    if (status.state === 'readable') return { state: 'readable' };
    if (status.state === 'unreadable' || !this.#options.isNamed) return status;

    return {
      state: 'unreadable',
      problem: status.problem,
      cure: 'Check group_membership_table, that it has rows, and that the reader has SELECT on it.',
    };
  }

  async *read(
    relations: RelationStatuses,
    after: Cursor | undefined,
  ): AsyncGenerator<Page<InventoryRecord>> {
    const query = groupsQuery({ tables: this.#tables, relations }, after);

    try {
      yield* toPages(this.#tables.query(query, relations), {
        subject: 'group_membership',
        sortKey: SORT_KEY,
        pageSize: this.#options.pageSize,
        parse: toGroup,
      });
    } catch (error) {
      // The named table can be a view that fails on every try, which must not fail the run.
      if (!this.#options.isNamed || !isKind(error, 'invalid', 'transient')) throw error;

      throw new LakemapError('missing', `${error.message} Check group_membership_table.`);
    }
  }
}

/** Ids are cast, since a table that someone else wrote may hold them as numbers. */
function groupsQuery(context: QueryContext, after: Cursor | undefined): Sql {
  return sql`
    SELECT group_name, max(group_id) AS group_id,
      to_json(collect_set(struct(member_id, member_display, member_type, member_email))) AS packed
    FROM (
      SELECT group_name, CAST(group_id AS STRING) AS group_id,
        CAST(member_id AS STRING) AS member_id, member_display, member_type, member_email
      FROM ${from(context, 'group_membership')} m
      WHERE ${allOf([sql`group_name IS NOT NULL`, sortsAfter(SORT_KEY, after)])}
    ) listed
    GROUP BY group_name
    ORDER BY group_name`;
}

function toGroup(row: Row): InventoryRecord {
  const { group_name, group_id, packed } = groupRow.parse(row);

  const members = packed
    .map(
      (member): Member => ({
        id: member.member_id,
        display: member.member_display,
        email: member.member_email,
        type: TYPES.find((type) => type === member.member_type?.trim().toLowerCase()) ?? null,
      }),
    )
    .filter(({ id, display, email }) => id ?? display ?? email);

  return toMembershipRecord({
    type: 'group',
    id: group_id,
    name: group_name,
    members: inCanonicalOrder(members),
  });
}
