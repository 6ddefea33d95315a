import { type ReactNode, useState } from 'react';
import { Link } from 'wouter';
import type { GroupMember, GroupView } from '../../server/api-types.js';
import { Badge, GoldBadge } from '../components/badge.js';
import { Table } from '../components/data-table.js';
import { Icon } from '../components/icon.js';
import { TableLink } from '../components/table-link.js';
import { WiderAccess } from '../components/wider-access.js';
import { compareAddress } from '../navigation/addresses.js';
import { MemberDetails } from './member-details.js';
import { TagBadge } from './tags.js';

interface Props {
  group: GroupView;
  opensGold?: boolean;
}

export function MemberTable({ group, opensGold = false }: Props): ReactNode {
  return (
    <Table
      label={`Tables in ${group.label}`}
      headings={['Role', 'Table', 'Actions']}
      numeric={['Actions']}
      className="members-table"
    >
      {group.members.items.map((member) => (
        <MemberRow
          key={member.table}
          member={member}
          gold={group.gold_standard}
          startsOpen={opensGold && member.table === group.gold_standard}
        />
      ))}
    </Table>
  );
}

interface RowProps {
  member: GroupMember;
  gold: string;
  startsOpen: boolean;
}

function MemberRow({ member, gold, startsOpen }: RowProps): ReactNode {
  const [isOpen, setIsOpen] = useState(startsOpen);
  const { table, why, extra_readers } = member;

  return (
    <>
      <tr>
        <td>
          <Role member={member} />
        </td>
        <td>
          <div className="row tight">
            <TableLink name={table} />

            <WiderAccess readers={extra_readers} />
            {member.has_no_consumer && <span className="small muted">no consumer seen</span>}
          </div>
          {why && <p className="small muted">{why}</p>}
        </td>
        <td className="number">
          {table !== gold && (
            <Link
              href={compareAddress(member.keeper ?? gold, table)}
              aria-label={`Compare ${table}`}
            >
              Compare
            </Link>
          )}
          <button
            type="button"
            className="link why"
            aria-expanded={isOpen}
            aria-label={`Details of ${table}`}
            onClick={() => setIsOpen(!isOpen)}
          >
            Details
            <Icon name="chevron" />
          </button>
        </td>
      </tr>
      {isOpen && (
        <tr className="member-details">
          <td colSpan={3}>
            <MemberDetails member={member} />
          </td>
        </tr>
      )}
    </>
  );
}

function Role({ member: { role, only_looks_alike } }: { member: GroupMember }): ReactNode {
  if (role === 'keep') return <GoldBadge />;
  if (only_looks_alike)
    return <Badge title="Nothing shows that it has the same rows">Looks alike</Badge>;
  if (role === 'copy') return <Badge tone="accent">Copy</Badge>;

  return role ? <TagBadge tag={role} /> : <Badge>Similar</Badge>;
}
