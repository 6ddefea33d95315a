import { Hono } from 'hono';
import { secureHeaders } from 'hono/secure-headers';
import type { Environment } from '../config/environment.js';
import { isMissed } from '../reports/run-report.js';
import { committedView, listRuns } from '../store/runs.js';
import type { Db } from '../store/schema.js';
import { listScopes } from '../store/scopes.js';
import { accessGuard } from './guards.js';
import { operationsRoutes } from './operations.js';
import { statusPage } from './status-page.js';

export function statusApp(
  db: Db,
  { host }: { host: string },
  env: Environment,
  isHealthy: () => boolean,
): Hono {
  const policy = { defaultSrc: ["'none'"], styleSrc: ["'unsafe-inline'"] };

  return new Hono()
    .route('/', operationsRoutes(db, isHealthy))
    .use(
      accessGuard(host, env),
      secureHeaders({ contentSecurityPolicy: policy, strictTransportSecurity: false }),
    )
    .get('/', async (context) => {
      const scopes = await listScopes(await committedView(db));

      return context.html(statusPage(await listRuns(db), scopes.filter(isMissed)));
    })
    .onError((error, context) =>
      'getResponse' in error
        ? error.getResponse()
        : context.text('The store cannot be read.\n', 503),
    );
}
