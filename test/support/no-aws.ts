import { tmpdir } from 'node:os';
import { join } from 'node:path';

const NO_FILE = join(tmpdir(), 'lakemap-test-no-profiles');

/** With these, a client that a test forgot to point at a fake meets a closed port on loopback. */
export const NO_AWS = {
  AWS_EC2_METADATA_DISABLED: 'true',
  AWS_ENDPOINT_URL: 'http://127.0.0.1:1',
  AWS_CONFIG_FILE: NO_FILE,
  AWS_SHARED_CREDENTIALS_FILE: NO_FILE,
};
