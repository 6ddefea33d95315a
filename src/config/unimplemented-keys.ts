/** Keys of DataHub's recipes that have no effect here, and so are not reported as misspellings. */
const UNIMPLEMENTED_KEYS: ReadonlySet<string> = new Set(
  `
  aws_advanced_config classification enable_stateful_profiling extra_client_options
  failure_log flags format_sql_queries ignore_new_state ignore_old_state
  ignore_unsupported_connectors include_ml_model_aliases include_ml_models include_notebooks
  include_read_operational_stats include_table_location_lineage local_temp_path max_wait_secs
  max_workers metastore_id_pattern ml_model_max_results notebook_pattern
  only_ingest_assigned_metastore operation_config options profile_pattern recording reporting
  scheme state_provider store_last_profiling_timestamps use_file_backed_cache

  auth client_mode datahub_component default_emit_mode max_pending_requests
  min_process_interval_seconds openapi_ingestion pool_connections pool_maxsize
  respect_mcp_sync_marker server_config_refresh_interval tcp_keepalive
  `
    .trim()
    .split(/\s+/),
);

/** Keys under `profiling` that tune queries, which lakemap never runs. */
const QUERY_PROFILING_KEYS: ReadonlySet<string> = new Set(
  `
  catch_exceptions field_sample_values_limit limit max_number_of_fields_to_profile
  nested_field_max_depth offset partition_datetime partition_profiling_enabled
  profile_external_tables profile_if_updated_since_days profile_nested_fields
  profile_table_row_count_estimate_only profile_table_row_limit profile_table_size_limit
  query_combiner_enabled report_dropped_profiles sample_size tags_to_ignore_sampling
  turn_off_expensive_profiling_metrics use_sampling
  `
    .trim()
    .split(/\s+/),
);

export function isUnimplemented(key: string, section: PropertyKey | undefined): boolean {
  const tunesProfiling = QUERY_PROFILING_KEYS.has(key) || key.startsWith('include_field_');

  return (
    UNIMPLEMENTED_KEYS.has(key) ||
    key.startsWith('__DATAHUB_TO_FILE_') ||
    (section === 'profiling' && tunesProfiling)
  );
}
