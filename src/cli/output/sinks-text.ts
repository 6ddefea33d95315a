import { describePublishing, type SinkReport } from '../../publish/publish-report.js';
import { formatCount } from '../../text/phrases.js';

/** A line for each sink, and for each of its first few warnings. */
export function sinkLines(sinks: SinkReport[], mostWarnings: number): string[] {
  return sinks.flatMap((report) => {
    const { sink, status, error, warnings, left_out } = report;
    const hidden = warnings.length - mostWarnings;

    const outcomes = {
      complete: `${describePublishing(report)}.`,
      running: `still publishing, with ${describePublishing(report)}.`,
      failed: `failed, with ${describePublishing(report)}. ${error} Nothing is lost: \`lakemap publish\` sends the rest.`,
    };

    return [
      outcomes[status],
      ...left_out.map(({ message }) => message),
      ...warnings.slice(0, mostWarnings).map(({ message }) => message),
      ...(hidden > 0
        ? [`${formatCount(hidden)} more warnings: see \`lakemap runs ${report.run}\`.`]
        : []),
    ].map((line) => `${sink}: ${line}`);
  });
}
