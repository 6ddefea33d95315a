import { html } from 'hono/html';
import type { Scope } from '../model/run.js';
import { formatCount } from '../model/text.js';
import { isoTime } from '../model/time.js';
import { describeGap } from '../reports/run-report.js';
import type { Run } from '../store/runs.js';

type Markup = ReturnType<typeof html>;

/** The runs that are kept, and what the map is missing. The template escapes every value. */
export function statusPage(runs: Run[], gaps: Scope[]): Markup {
  return html`<!doctype html>
<html lang="en">
<meta charset="utf-8">
<meta name="viewport" content="width=device-width">
<title>lakemap</title>
<style>
  :root { color-scheme: light dark; font: 15px/1.5 system-ui, sans-serif }
  main { max-width: 62rem; margin: 2rem auto; padding: 0 1rem }
  table { border-collapse: collapse; width: 100% }
  th, td { border-bottom: 1px solid #8884; padding: .4rem .8rem .4rem 0; text-align: left; vertical-align: top }
  .count { text-align: right; font-variant-numeric: tabular-nums }
  .gaps { border-left: 4px solid #c77700; padding-left: 1rem }
  .complete { color: light-dark(#176b2c, #6fdd8b) }
  .partial { color: light-dark(#8a5200, #f0b450) }
  .failed { color: light-dark(#b3261e, #ff9188) }
</style>
<main>
  <h1>lakemap</h1>
  ${gaps.length > 0 && gapList(gaps)}
  <h2>Runs</h2>
  ${runs.length > 0 ? runTable(runs) : html`<p>There has been no run yet. Start one with <code>lakemap harvest</code>.</p>`}
</main>
</html>`;
}

function gapList(gaps: Scope[]): Markup {
  const items = gaps.map(
    (gap) => html`<p><strong>${gap.source}: ${describeGap(gap)}</strong><br>${gap.reason}</p>`,
  );

  return html`<section class="gaps"><h2>Not read</h2>${items}</section>`;
}

function runTable(runs: Run[]): Markup {
  const count = (value: number | undefined): Markup =>
    html`<td class="count">${value === undefined ? '' : formatCount(value)}</td>`;

  const rows = runs.map(
    ({ id, status, startedAt, counts, error }) => html`<tr>
      <td>${id}</td>
      <td><strong class="${status}">${status.replace('_', ' ')}</strong>${error && html`<br>${error}`}</td>
      <td>${isoTime(startedAt).slice(0, 16).replace('T', ' ')}</td>
      ${count(counts?.tables)}${count(counts?.edges)}${count(counts?.duplicate_groups)}
    </tr>`,
  );

  return html`<table>
    <tr><th>Run</th><th>Status</th><th>Started (UTC)</th><th class="count">Tables</th><th class="count">Edges</th><th class="count">Duplicate groups</th></tr>
    ${rows}
  </table>`;
}
