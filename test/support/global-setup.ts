import { findTemporalBinary } from '../../src/temporal/binary.js';

/** Installs the Temporal CLI once, before tests that would each try to. */
export async function setup() {
  // The AWS SDK reads the environment of whichever process it is in.
  for (const name of Object.keys(process.env))
    if (name.startsWith('AWS_')) delete process.env[name];

  process.env.LAKEMAP_TEMPORAL_CLI = await findTemporalBinary(process.env, console.error);
}
