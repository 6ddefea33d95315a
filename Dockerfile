# The full image has the compiler that SQLite's driver may need. The one that ships does not.
FROM node:20-bookworm AS build
WORKDIR /opt/lakemap

COPY package.json package-lock.json ./
# `prepare` builds the source, which is copied later so that this layer can be cached.
RUN npm pkg delete scripts.prepare && npm ci --no-audit --no-fund

COPY . .
RUN npm run build \
  && node docker/write-sample.mjs sample-export \
  && npm prune --omit=dev

FROM node:20-bookworm-slim
WORKDIR /opt/lakemap

# Temporal's worker trusts the system's certificates, and the slim image has none.
COPY --from=build /etc/ssl/certs/ca-certificates.crt /etc/ssl/certs/
# With no TEMPORAL_ADDRESS, as in the demo, lakemap runs this CLI's server and would otherwise download it.
COPY --from=temporalio/admin-tools:1.31.2 /usr/local/bin/temporal /usr/local/bin/
COPY --from=build /opt/lakemap/package.json ./
COPY --from=build /opt/lakemap/node_modules node_modules
COPY --from=build /opt/lakemap/dist dist
COPY --from=build /opt/lakemap/sample-export sample-export
COPY docker/healthcheck.mjs docker/

RUN ln -s /opt/lakemap/dist/src/cli/main.js /usr/local/bin/lakemap

USER node
ENV NODE_ENV=production LAKEMAP_HOME=/home/node/.lakemap

ENTRYPOINT ["lakemap"]
CMD ["--help"]
