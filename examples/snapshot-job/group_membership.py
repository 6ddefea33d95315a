"""Fills SCHEMA.group_membership from SCIM, signed in as whoever the job runs as."""

import sys

COLUMNS = "group_id, group_name, member_id, member_display, member_type, member_email"
TYPES = {"Users": "USER", "Groups": "GROUP", "ServicePrincipals": "SERVICE_PRINCIPAL"}


def membership_rows(groups, users, service_principals):
    """A row for each direct member, and one with no member for an empty group."""
    known = {
        # Grants name a user by user name, and a service principal by application id.
        **{each.id: (each.display_name, "USER", each.user_name) for each in users},
        **{each.id: (each.application_id, "SERVICE_PRINCIPAL", None) for each in service_principals},
        **{each.id: (each.display_name, "GROUP", None) for each in groups},
    }

    for group in groups:
        if not group.members:
            yield (group.id, group.display_name, None, None, None, None)

        for member in group.members or []:
            unlisted = (member.display, TYPES.get((member.ref or "").split("/")[0]), None)

            yield (group.id, group.display_name, member.value, *known.get(member.value, unlisted))


def main(schema):
    from databricks.sdk import WorkspaceClient
    from pyspark.sql import SparkSession

    workspace = WorkspaceClient()

    # A list of groups with their members times out on a large workspace.
    groups = [workspace.groups.get(each.id) for each in workspace.groups.list(attributes="id")]

    if not any(group.members for group in groups):
        raise PermissionError("SCIM lists no member of any group. Run this job as a workspace admin.")

    rows = membership_rows(
        groups,
        workspace.users.list(attributes="id,userName,displayName"),
        workspace.service_principals.list(attributes="id,applicationId"),
    )

    spark = SparkSession.builder.getOrCreate()
    columns = ", ".join(f"{column} STRING" for column in COLUMNS.split(", "))
    spark.createDataFrame(list(rows), columns).createOrReplaceTempView("members")

    # One write, after every list has been read: a failure leaves last week's members as they were.
    spark.sql(
        "INSERT OVERWRITE IDENTIFIER(:name) SELECT * FROM members",
        args={"name": f"{schema}.group_membership"},
    )


if __name__ == "__main__":
    main(sys.argv[1])
