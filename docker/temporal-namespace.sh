#!/bin/sh
# Creates the namespace unless it exists. The server opens its port before it can answer.
for _ in $(seq 60); do
  temporal operator namespace describe --namespace "$TEMPORAL_NAMESPACE" >/dev/null 2>&1 && exit 0
  temporal operator namespace create --namespace "$TEMPORAL_NAMESPACE" --retention 168h || true
  sleep 1
done

echo "Temporal at $TEMPORAL_ADDRESS did not create the namespace $TEMPORAL_NAMESPACE." >&2
exit 1
