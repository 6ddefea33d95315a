import { type Context, Hono } from 'hono';
import { HTTPException } from 'hono/http-exception';
import { secureHeaders } from 'hono/secure-headers';
import { VERSION } from '../config/version.js';
import { isKind } from '../model/errors.js';
import type { Logger } from '../monitoring/logger.js';
import { takeTurn } from '../store/take-turn.js';
import { Api, type Services } from './api.js';
import { guard } from './guards.js';
import { operationsRoutes } from './operations.js';
import { pageRoutes } from './pages.js';
import { type Problem, refusal } from './refusal.js';
import { addAccessRoutes } from './routes/access-routes.js';
import { addCatalogRoutes } from './routes/catalog-routes.js';
import { addChangeRoutes } from './routes/change-routes.js';
import { addCleanupRoutes } from './routes/cleanup-routes.js';
import { addCompareRoutes } from './routes/compare-routes.js';
import { addConsumerRoutes } from './routes/consumer-routes.js';
import { addDismissalRoutes } from './routes/dismissal-routes.js';
import { addExposureRoutes } from './routes/exposure-routes.js';
import { addGroupRoutes } from './routes/group-routes.js';
import { addImpactRoutes } from './routes/impact-routes.js';
import { addLineageRoutes } from './routes/lineage-routes.js';
import { addOverviewRoutes } from './routes/overview-routes.js';
import { addRunRoutes } from './routes/run-routes.js';
import { addSampleRoutes } from './routes/sample-routes.js';
import { addScanRoutes } from './routes/scan-routes.js';
import { addTableRoutes } from './routes/table-routes.js';
import { addVerifyRoutes } from './routes/verify-routes.js';

const CONTENT_SECURITY_POLICY = {
  defaultSrc: ["'self'"],
  imgSrc: ["'self'", 'data:'],
  objectSrc: ["'none'"],
  baseUri: ["'none'"],
  formAction: ["'self'"],
  frameAncestors: ["'none'"],
};

export function createApp(services: Services, log: Logger, isHealthy: () => boolean): Hono {
  const { options, store, secrets } = services;

  const explain = (error: Error, context: Context): Response => {
    const status = statusOf(error);
    const isExpected = status !== 500;
    if (!isExpected) log.error({ err: error, path: context.req.path }, 'A request failed');

    const detail = isExpected
      ? secrets.redact(error.message)
      : "Something went wrong. The server's log says what.";

    return context.json({ error: detail, detail } satisfies Problem, status);
  };

  return new Hono()
    .route('/', operationsRoutes(store.db, isHealthy))
    .use(
      secureHeaders({
        contentSecurityPolicy: CONTENT_SECURITY_POLICY,
        strictTransportSecurity: false,
      }),
      guard(options.host, options.app, options.env),
    )
    .use('/api/*', async (context, next) => {
      await takeTurn();
      await next();
      context.header('cache-control', 'no-store');
    })
    .all('/mcp', ({ req }) => services.mcp.fetch(req.raw))
    .route('/api', createApi(services).hono)
    .all('/api/*', () =>
      Promise.reject(refusal(404, 'There is no such route. /api/openapi.json lists them.')),
    )
    .route('/', pageRoutes())
    .onError(explain);
}

function statusOf(error: Error): HTTPException['status'] {
  if (error instanceof HTTPException) return error.status;
  if (isKind(error, 'usage')) return 422;

  return isKind(error, 'transient', 'storage') ? 503 : 500;
}

export function createApi(services: Services): Api {
  const api = new Api(services);

  addOverviewRoutes(api);
  addScanRoutes(api);
  addCatalogRoutes(api);
  addTableRoutes(api);
  addAccessRoutes(api);
  addExposureRoutes(api);
  addLineageRoutes(api);
  addConsumerRoutes(api);
  addImpactRoutes(api);
  addGroupRoutes(api);
  addDismissalRoutes(api);
  addCleanupRoutes(api);
  addCompareRoutes(api);
  addSampleRoutes(api);
  addRunRoutes(api);
  addChangeRoutes(api);
  addVerifyRoutes(api);

  api.hono.doc31('/openapi.json', {
    openapi: '3.1.0',
    info: { title: 'lakemap', version: VERSION },
    servers: [{ url: '/api' }],
  });

  return api;
}
