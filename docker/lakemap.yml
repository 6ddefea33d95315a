# Harvests the sample estate in the image. Set LAKEMAP_CONFIG to the path of your own config.
sources:
  - name: sample
    type: export
    config:
      path: ${LAKEMAP_SAMPLE:-/opt/lakemap/sample-export}
