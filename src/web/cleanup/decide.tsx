import { type ReactNode, useState } from 'react';
import type { Decision, PlanFilter } from '../../server/api-types.js';
import { Button } from '../components/controls.js';
import { Dialog } from '../components/dialog.js';
import { Notice } from '../components/notice.js';
import { post } from '../data/client.js';
import { useChange } from '../data/use-change.js';
import { counted } from '../text/format.js';
import { CHOICES } from './words.js';

export type Selection = { count: number } & ({ tables: string[] } | { matching: PlanFilter });

/** Null takes a decision back. */
type Choice = Decision['decision'] | null;

const CONSEQUENCES: Record<Decision['decision'], string> = {
  approved:
    'The SQL script then drops each of them that is free to go. lakemap itself drops nothing.',
  asked: 'This only notes that the owner has been asked.',
  keep: 'They are then held, whatever later scans find.',
};

interface Props {
  selection: Selection;
  onDone: () => void;
}

export function DecideButtons(props: Props): ReactNode {
  const [choice, setChoice] = useState<Choice>();

  return (
    <>
      {[...(Object.keys(CHOICES) as Choice[]), null].map((each) => (
        <Button key={each} onClick={() => setChoice(each)}>
          {actionOf(each)}
        </Button>
      ))}
      {choice !== undefined && (
        <DecideDialog {...props} choice={choice} onClose={() => setChoice(undefined)} />
      )}
    </>
  );
}

function DecideDialog({
  selection,
  choice,
  onDone,
  onClose,
}: Props & { choice: Choice; onClose: () => void }): ReactNode {
  const { count, ...which } = selection;
  const [reason, setReason] = useState('');

  const change = useChange(
    () => post('/decisions', { ...which, decision: choice, reason }),
    onDone,
  );

  return (
    <Dialog
      title={`${actionOf(choice)}: ${counted(count, 'table')}`}
      onClose={onClose}
      submit={{ label: 'Confirm', isDisabled: change.isPending, run: change.mutate }}
    >
      <p className="muted">
        {choice ? CONSEQUENCES[choice] : 'They are then undecided again.'}
        {count > 1 && choice !== 'keep' && ' Any that somebody has decided to keep stay so.'}
      </p>
      {choice && (
        <label className="field">
          <span>Reason</span>
          <textarea
            rows={3}
            maxLength={1000}
            placeholder="Who said so, or why"
            value={reason}
            onChange={({ target }) => setReason(target.value)}
          />
        </label>
      )}
      {change.error && (
        <Notice tone="bad" title="Nothing was recorded">
          {change.error.message}
        </Notice>
      )}
    </Dialog>
  );
}

function actionOf(choice: Choice): string {
  return choice === null ? 'Undo decision' : CHOICES[choice].action;
}
