import { type ReactNode, useState } from 'react';
import type { DismissalNote } from '../../server/api-types.js';
import { Badge } from '../components/badge.js';
import { Button } from '../components/controls.js';
import { Dialog } from '../components/dialog.js';
import { Notice } from '../components/notice.js';
import { remove } from '../data/client.js';
import { useCanWrite } from '../data/queries.js';
import { useChange } from '../data/use-change.js';
import { formatTime } from '../text/format.js';

interface DismissProps {
  label: string;
  dismiss: (rationale: string) => Promise<unknown>;
  onDone?: () => void;
}

export function DismissButton(props: DismissProps): ReactNode {
  const [isOpen, setIsOpen] = useState(false);

  if (!useCanWrite()) return null;

  return (
    <>
      <Button aria-label={`Dismiss ${props.label}`} onClick={() => setIsOpen(true)}>
        Dismiss
      </Button>
      {isOpen && <DismissDialog {...props} onClose={() => setIsOpen(false)} />}
    </>
  );
}

function DismissDialog({
  label,
  dismiss,
  onDone,
  onClose,
}: DismissProps & { onClose: () => void }): ReactNode {
  const [reason, setReason] = useState('');
  const change = useChange(() => dismiss(reason.trim()), onDone);

  return (
    <Dialog
      title={`Dismiss “${label}”?`}
      onClose={onClose}
      submit={{
        label: 'Dismiss group',
        isDisabled: change.isPending || reason.trim() === '',
        run: change.mutate,
      }}
    >
      <p className="muted">
        It is hidden for everyone until a new member joins it. You can restore it at any time.
      </p>
      <label className="field">
        <span>Reason</span>
        <textarea
          rows={3}
          required
          maxLength={1000}
          placeholder="Kept for the audit"
          value={reason}
          onChange={(event) => setReason(event.target.value)}
        />
      </label>
      {change.error && (
        <Notice tone="bad" title="Could not dismiss it">
          {change.error.message}
        </Notice>
      )}
    </Dialog>
  );
}

interface RestoreProps {
  path: string;
  label?: string;
  onDone?: () => void;
}

export function RestoreButton({ path, label = 'Restore', onDone }: RestoreProps): ReactNode {
  const change = useChange(() => remove(path), onDone);

  if (!useCanWrite()) return null;

  return (
    <>
      {change.error && (
        <span role="alert">
          <Badge tone="bad">{change.error.message}</Badge>
        </span>
      )}
      <Button disabled={change.isPending} onClick={() => change.mutate()}>
        {label}
      </Button>
    </>
  );
}

export function DismissalLine({ note }: { note: DismissalNote }): ReactNode {
  return (
    <p className="group-note">
      <Badge tone="good">Dismissed</Badge>
      <span>
        {note.rationale} <span className="small muted">{formatTime(note.dismissed_at)}</span>
      </span>
    </p>
  );
}
