import type { ReactNode } from 'react';
import { Notice } from '../components/notice.js';
import { useStatusFailure } from '../scan/scan-hooks.js';

export function Disconnected(): ReactNode {
  const failure = useStatusFailure();

  return (
    failure && (
      <div className="disconnected">
        <Notice tone="bad" title="This page may be out of date">
          {`${failure.message} The page catches up by itself.`}
        </Notice>
      </div>
    )
  );
}
