import { findTemporalBinary } from '../../src/temporal/binary.js';

/** Installs the Temporal CLI once, before tests that would each try to. */
export async function setup() {
  process.env.LAKEMAP_TEMPORAL_CLI = await findTemporalBinary(process.env, console.error);
}
