import { Component, type ReactNode } from 'react';
import { Button } from '../components/controls.js';
import { Notice } from '../components/notice.js';
import { Page } from '../components/page.js';

interface State {
  hasFailed: boolean;
}

export class ErrorBoundary extends Component<{ children: ReactNode }, State> {
  override state: State = { hasFailed: false };

  static getDerivedStateFromError(): State {
    return { hasFailed: true };
  }

  override render(): ReactNode {
    if (!this.state.hasFailed) return this.props.children;

    return (
      <Page title="Something went wrong">
        <Notice
          tone="bad"
          title="This page could not be shown"
          action={<Button onClick={() => location.reload()}>Reload</Button>}
        >
          If lakemap has just been upgraded or restarted, reloading should mend it.
        </Notice>
      </Page>
    );
  }
}
