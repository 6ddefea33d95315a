import type { ReactNode } from 'react';
import { Link } from 'wouter';
import type { ScanStatus } from '../../server/api-types.js';
import { Card } from '../components/card.js';
import { Icon } from '../components/icon.js';
import { Message, Notice } from '../components/notice.js';
import { ScanButton } from './scan-button.js';
import { useScanRefusal, useStatus } from './scan-hooks.js';

const STATES = { ahead: 'not started', active: 'under way', done: 'done' };

/** The run that is under way, or why the last one failed or did not start. */
export function ScanProgress(): ReactNode {
  const { status } = useStatus();

  return (
    <>
      <ScanRefusal />
      {status?.state === 'running' && <Steps status={status} />}
      {status?.state === 'failed' && status.run !== null && (
        <Notice
          tone="bad"
          title="The last run failed"
          action={status.phase !== 'detection' && <ScanButton resume />}
        >
          <Message text={status.error ?? status.message} />{' '}
          <Link href={`/runs/${status.run}`}>See run {status.run}</Link>
        </Notice>
      )}
    </>
  );
}

export function ScanRefusal(): ReactNode {
  const { status } = useStatus();

  // A workflow that a worker turns down has no run.
  const refusal = useScanRefusal()?.message ?? (status?.run === null ? status.error : null);

  if (!refusal || status?.state === 'running') return null;

  return (
    <Notice tone="bad" title="The scan could not start">
      {refusal}
    </Notice>
  );
}

export function Steps({ status }: { status: ScanStatus }): ReactNode {
  const isDetection = status.phase === 'detection';
  const steps = status.steps.filter(({ name }) => !isDetection || name === 'scoreDuplicates');

  return (
    <Card
      title={isDetection ? 'Detecting duplicates' : 'Scan in progress'}
      aside={<span role="status">{status.message}</span>}
    >
      {steps.length === 0 ? (
        <p className="row muted">
          <span className="spinner" />
          Starting…
        </p>
      ) : (
        <ol className="steps" aria-label="Steps">
          {steps.map((step) => (
            <li key={step.name} className={`step-${step.state}`}>
              <span className="step-title inline">
                {step.state === 'done' && <Icon name="check" />}
                {step.state === 'active' && <span className="spinner" />}
                {step.title}
                <span className="unseen">, {STATES[step.state]}</span>
              </span>
              <span className="small muted">{step.detail}</span>
            </li>
          ))}
        </ol>
      )}
      {steps.map(
        ({ name, title, waiting }) =>
          waiting && (
            <Notice key={name} tone="warning" title={`${title} is waiting`}>
              {waiting}
            </Notice>
          ),
      )}
    </Card>
  );
}
