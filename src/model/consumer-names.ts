/** A job, a dashboard or the like, as its workspace lists it. */
export interface NamedConsumer {
  /** Null if its list does not say. */
  workspace: string | null;
  name: string | null;
  /** A person, or the id of one. */
  owner: string | null;
  isDeleted: boolean;
}

/** All the consumers of one kind that have one id. A job's id is unique only in its workspace. */
export interface ConsumersWithId {
  id: string;
  consumers: NamedConsumer[];
}

export interface WorkspaceAddress {
  /** Null for a source's own workspace, if the config does not give it. */
  id: string | null;
  /** Scheme, host and port. The scheme is https or http. */
  origin: string;
}

/** What to call the user or service principal who has this id. */
export interface PrincipalName {
  id: string;
  name: string;
}
