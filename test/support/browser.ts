import { chromium } from 'playwright-core';
import which from 'which';
import { onFinished } from './lifetime.js';

const NAMES = ['chromium', 'chromium-browser', 'google-chrome'];

/** A page in headless Chromium, for one test. It can reach loopback and nothing else. */
export async function openPage() {
  const found = await Promise.all(NAMES.map((name) => which(name, { nothrow: true })));
  const executablePath = found.find(Boolean);

  if (!executablePath) throw new Error(`This test needs one of ${NAMES.join(', ')} on the PATH.`);

  const browser = await chromium.launch({
    executablePath,
    args: [
      '--disable-gpu',
      '--disable-quic',
      '--disable-background-networking',
      '--disable-component-update',
      '--disable-sync',
      '--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1',
    ],
  });
  onFinished(() => browser.close());

  return browser.newPage({ viewport: { width: 1400, height: 1000 } });
}
