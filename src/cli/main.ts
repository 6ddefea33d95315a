#!/usr/bin/env node
import { setFlagsFromString } from 'node:v8';
import { codeOf } from '../model/errors.js';
import { runCli } from './program.js';

// By default V8 lets the heap grow to four times the live data, and streamed pages fill all of it.
setFlagsFromString('--heap-growing-percent=20');

// A page's rows outlive one collection, from which V8 would conclude that all later rows last for long.
setFlagsFromString('--no-allocation-site-pretenuring');

// A reader such as `head` closes the pipe when it has seen enough, which is not an error.
for (const stream of [process.stdout, process.stderr]) {
  stream.on('error', (error) => {
    if (codeOf(error) !== 'EPIPE') throw error;
  });
}

process.exitCode = await runCli(process.argv.slice(2), process);

// Exit explicitly, because a driver can leave a socket or a timer that keeps the process alive.
process.stdout.write('', () => process.stderr.write('', () => process.exit()));
