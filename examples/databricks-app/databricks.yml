# Not tried on a workspace. docs/reference/api.md says how to deploy it.
bundle:
  name: lakemap

sync:
  include: [lakemap.tgz]

resources:
  apps:
    lakemap:
      name: lakemap
      description: Tables, lineage and duplicates
      source_code_path: .
      resources:
        - name: store-url
          secret: { scope: lakemap, key: store-url, permission: READ }
        - name: temporal-api-key
          secret: { scope: lakemap, key: temporal-api-key, permission: READ }
