import { spawnSync } from 'node:child_process';
import { existsSync, readFileSync } from 'node:fs';
import { hostname } from 'node:os';
import { codeOf } from '../model/errors.js';

export function isRunning(pid: number): boolean {
  try {
    process.kill(pid, 0);
  } catch (error) {
    return codeOf(error) === 'EPERM';
  }

  // A zombie process still has its id. An empty command line is no sign of one, since a process
  // that has only just started has none either.
  return !existsSync('/proc/self') || /^State:\s+[^ZX\s]/m.test(readProc(pid, 'status'));
}

/** Also checks the command line, because process ids are reused. Call this before any signal. */
export function isRunningWith(pid: number, argument: string): boolean {
  return isRunning(pid) && commandLineOf(pid).includes(argument);
}

/** Whether a worker named `pid@host`, as the SDK names them, was on this host and has exited. */
export function isKnownToBeGone(identity: string): boolean {
  const [, pid, host] = /(\d+)@(.+)$/.exec(identity) ?? [];

  return host === hostname() && !isRunning(Number(pid));
}

function commandLineOf(pid: number): string {
  if (process.platform === 'win32') {
    return outputOf(
      'powershell',
      '-NoProfile',
      '-Command',
      `(Get-CimInstance Win32_Process -Filter 'ProcessId=${pid}').CommandLine`,
    );
  }
  if (!existsSync('/proc/self')) return outputOf('ps', '-ww', '-o', 'command=', '-p', String(pid));

  return readProc(pid, 'cmdline');
}

/** Empty if the process has gone. */
function readProc(pid: number, file: string): string {
  try {
    return readFileSync(`/proc/${pid}/${file}`, 'utf8');
  } catch {
    return '';
  }
}

function outputOf(command: string, ...args: string[]): string {
  return spawnSync(command, args, { encoding: 'utf8', windowsHide: true }).stdout ?? '';
}
