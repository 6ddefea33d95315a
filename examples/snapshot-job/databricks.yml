# Not tried on a workspace. docs/reference/databricks.md says how to deploy it.
# It runs as whoever deploys it, who must be a metastore admin and a workspace admin.
bundle:
  name: lakemap-snapshot

variables:
  warehouse_id:
    description: The SQL warehouse that runs snapshot.sql
  schema:
    description: The schema that was given to `lakemap sql snapshot`
    default: main.lakemap_snapshot

targets:
  default:
    default: true

resources:
  jobs:
    lakemap_snapshot:
      name: lakemap snapshot
      max_concurrent_runs: 1
      schedule:
        quartz_cron_expression: 0 0 3 ? * MON
        timezone_id: UTC
      tasks:
        - task_key: system_tables
          sql_task:
            warehouse_id: ${var.warehouse_id}
            file:
              path: ./snapshot.sql
              source: WORKSPACE
        - task_key: group_membership
          depends_on:
            - task_key: system_tables
          # Groups are worth having even if, say, the query history could not be copied.
          run_if: ALL_DONE
          environment_key: default
          spark_python_task:
            python_file: ./group_membership.py
            parameters: ["${var.schema}"]
      environments:
        - environment_key: default
          spec:
            environment_version: "2"
            dependencies: [databricks-sdk]
