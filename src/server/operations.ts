import { Hono } from 'hono';
import { readLease } from '../engine/lease.js';
import { METRICS_CONTENT_TYPE, renderMetrics } from '../monitoring/metrics.js';
import type { Db } from '../store/schema.js';

/** Routes for health checks and Prometheus. They give only counts, times and the names of sources. */
export function operationsRoutes(db: Db, isHealthy: () => boolean): Hono {
  return new Hono()
    .get('/healthz', async (context) => {
      await readLease(db);

      return isHealthy() ? context.text('ok\n') : context.text('The worker is not polling.\n', 503);
    })
    .get('/metrics', async (context) =>
      context.body(await renderMetrics(db), 200, { 'content-type': METRICS_CONTENT_TYPE }),
    )
    .onError((_, context) => context.text('The store cannot be read.\n', 503));
}
