import { type ReactNode, useEffect, useId, useRef } from 'react';
import { Button } from './controls.js';

interface Props {
  title: string;
  className?: string;
  /** Without it, the dialog can only be closed. */
  submit?: { label: string; isDisabled: boolean; run: () => void };
  onClose: () => void;
  children: ReactNode;
}

export function Dialog({ title, className, submit, onClose, children }: Props): ReactNode {
  const id = useId();
  const dialog = useRef<HTMLDialogElement>(null);

  useEffect(() => dialog.current?.showModal(), []);

  return (
    <dialog ref={dialog} className={className} aria-labelledby={id} onClose={onClose}>
      <form
        className="stack"
        onSubmit={(event) => {
          event.preventDefault();
          submit?.run();
        }}
      >
        <h2 id={id}>{title}</h2>
        {children}
        <div className="row end">
          <Button onClick={() => dialog.current?.close()}>{submit ? 'Cancel' : 'Close'}</Button>
          {submit && (
            <Button type="submit" className="primary" disabled={submit.isDisabled}>
              {submit.label}
            </Button>
          )}
        </div>
      </form>
    </dialog>
  );
}
