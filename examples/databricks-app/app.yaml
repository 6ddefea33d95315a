# Not tried on a workspace. docs/reference/api.md says how to deploy it.
command: [node, node_modules/lakemap/dist/src/cli/main.js, serve, --home, /tmp/lakemap]

env:
  # An app's disk does not last, so the store is PostgreSQL, and Temporal and the workers run elsewhere.
  - name: LAKEMAP_STORE
    valueFrom: store-url
  - name: TEMPORAL_ADDRESS
    value: temporal.example.com:7233
  - name: TEMPORAL_NAMESPACE
    value: lakemap
  - name: TEMPORAL_API_KEY
    valueFrom: temporal-api-key
