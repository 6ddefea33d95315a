import { type Command, InvalidArgumentError } from 'commander';
import { BYTE_SIZE_HELP, parseBytes } from '../../text/byte-sizes.js';
import type { Actions } from './actions.js';

export function addVerifyCommand(program: Command, { perform }: Actions): void {
  program
    .command('verify')
    .description("compare each copy's rows with its keeper's, inside the SQL warehouse")
    .argument('[table...]', "the copies (default: the plan's entries that have no valid result)")
    .option('--dry-run', 'show the bytes that it would scan, and start nothing')
    .option('--budget <size>', 'the most to scan, such as 500GiB (default: 100GiB)', byteSize)
    .action(perform(async () => (await import('../commands/verify.js')).verify));
}

function byteSize(text: string): number {
  const bytes = parseBytes(text);
  if (bytes !== undefined) return bytes;

  throw new InvalidArgumentError(BYTE_SIZE_HELP);
}
