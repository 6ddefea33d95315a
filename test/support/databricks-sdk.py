"""Prints what Databricks' own client makes of a workspace. It takes its settings from the environment."""

import json
import sys

from databricks.sdk import WorkspaceClient
from databricks.sdk.service.sql import QueryFilter, TimeRange


def settings(client):
    config = client.config
    names = ["host", "token", "client_id", "client_secret", "warehouse_id", "workspace_id", "account_id"]

    return {name: getattr(config, name) for name in names}


def query_history(client):
    """This list is the only one that the client leaves to its caller to page through."""
    always = QueryFilter(query_start_time_range=TimeRange(start_time_ms=1, end_time_ms=2**50))
    page = client.query_history.list(filter_by=always, max_results=999)
    yield from page.res

    while page.has_next_page:
        page = client.query_history.list(page_token=page.next_page_token, max_results=999)
        yield from page.res


def objects(client):
    paging = {"max_results": 0}
    catalogs = list(client.catalogs.list(**paging))
    schemas = [each for catalog in catalogs for each in client.schemas.list(catalog.name, **paging)]
    tables = [
        each for schema in schemas for each in client.tables.list(schema.catalog_name, schema.name, **paging)
    ]
    groups = list(client.groups_v2.list(attributes="id,displayName"))

    found = [
        *catalogs,
        *schemas,
        *tables,
        *groups,
        *(client.catalogs.get(catalog.name) for catalog in catalogs),
        *(client.schemas.get(schema.full_name) for schema in schemas),
        *(client.tables.get(table.full_name) for table in tables),
        *(client.groups_v2.get(group.id) for group in groups),
        *client.connections.list(**paging),
        *client.users_v2.list(),
        *client.service_principals_v2.list(),
        *query_history(client),
        client.current_user.me(),
    ]

    for table in tables:
        for ask in (client.grants.get, client.grants.get_effective):
            found += ask("table", table.full_name, **paging).privilege_assignments or []

    return [each.as_dict() for each in found]


print(json.dumps({"settings": settings, "objects": objects}[sys.argv[1]](WorkspaceClient())))
