// What a command costs, with every process that it starts. It reads Linux's /proc.
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { readdirSync, readFileSync } from 'node:fs';
import { text } from 'node:stream/consumers';

const SAMPLE_EVERY_MS = 200;
export const TICKS_PER_SECOND = 100;
const PAGE_BYTES = 4096;

/** `samples` has the resident memory of the whole tree, and the time at which it was taken. */
export async function measure(command, args, options) {
  const start = performance.now();
  const child = spawn(command, args, { ...options, stdio: ['ignore', 'pipe', 'pipe'] });

  const ticks = new Map([[child.pid, 0]]);
  const samples = [];
  const timer = setInterval(() => samples.push(sample(ticks)), SAMPLE_EVERY_MS);

  const [stdout, stderr, [code]] = await Promise.all([
    text(child.stdout),
    text(child.stderr),
    once(child, 'exit'),
  ]);
  clearInterval(timer);

  if (code !== 0) throw new Error(`${args.join(' ')} exited with ${code}:\n${stderr}`);

  return {
    stdout,
    samples,
    seconds: (performance.now() - start) / 1000,
    cpuSeconds: [...ticks.values()].reduce((total, each) => total + each) / TICKS_PER_SECOND,
  };
}

export function peakOf(samples) {
  return `${(Math.max(0, ...samples.map(({ bytes }) => bytes)) / 1e9).toFixed(2)} GB`;
}

export function describeCost({ seconds, cpuSeconds, samples }) {
  return `${seconds.toFixed(1)} s, ${cpuSeconds.toFixed(1)} CPU-s, ${peakOf(samples)}`;
}

/** Notes the CPU time of the tree's processes, which a child joins when it is first seen. */
function sample(ticks) {
  let bytes = 0;

  for (const { pid, parent, used, pages } of listProcesses()) {
    if (!ticks.has(pid) && !ticks.has(parent)) continue;

    ticks.set(pid, used);
    bytes += pages * PAGE_BYTES;
  }

  return { at: Date.now(), bytes };
}

export function* listProcesses() {
  for (const pid of readdirSync('/proc').map(Number).filter(Number.isInteger)) {
    try {
      const line = readFileSync(`/proc/${pid}/stat`, 'utf8');
      const fields = line
        .slice(line.lastIndexOf(')') + 2)
        .split(' ')
        .map(Number);

      yield { pid, parent: fields[1], used: fields[11] + fields[12], pages: fields[21] };
    } catch {
      // It ended after it was listed.
    }
  }
}
