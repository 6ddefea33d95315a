import { type ReactNode, useState } from 'react';
import type { PlanFilter } from '../../server/api-types.js';
import { CodeBlock } from '../components/code-block.js';
import { Button } from '../components/controls.js';
import { Dialog } from '../components/dialog.js';
import { Loaded } from '../components/states.js';
import { useApi } from '../data/queries.js';

export function OwnerNoteButton({ filter }: { filter: PlanFilter & { owner: string } }): ReactNode {
  const [isOpen, setIsOpen] = useState(false);
  const query = useApi<{ markdown: string }>('/cleanup/note', filter, { enabled: isOpen });

  return (
    <>
      <Button className="primary" onClick={() => setIsOpen(true)}>
        Note to the owner
      </Button>
      {isOpen && (
        <Dialog
          title={`Note to ${filter.owner}`}
          className="owner-note"
          onClose={() => setIsOpen(false)}
        >
          <Loaded query={query}>
            {({ markdown }) => <CodeBlock code={markdown} language="Markdown" />}
          </Loaded>
        </Dialog>
      )}
    </>
  );
}
