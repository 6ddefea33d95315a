export type Properties = Record<string, string>;

export interface Column {
  name: string;
  /** The source's own text. */
  type: string | null;
  nullable: boolean;
  comment?: string;
  partitionIndex?: number;
  properties?: Properties;
}
