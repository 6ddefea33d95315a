import type { ColumnDefinitionBuilder, Dialect, RawBuilder } from 'kysely';
import type { Db } from './schema.js';

/** All that differs between SQLite and PostgreSQL. */
export interface StoreDialect {
  /** Where the store is, with no password. */
  label: string;
  engine: 'sqlite' | 'postgres';
  kysely: Dialect;
  /** Text that sorts by its bytes. */
  text: RawBuilder<unknown>;
  /** An integer key that the database assigns and never gives out twice. */
  id: {
    type: 'integer' | 'bigint';
    define(column: ColumnDefinitionBuilder): ColumnDefinitionBuilder;
  };
  /** Whether this process is waiting for the database's answer to anything. */
  isBusy(): boolean;
  hasTable(db: Db, name: string): Promise<boolean>;
  /** Keeps other processes out of the migrations until the transaction ends. */
  lockMigrations(transaction: Db): Promise<void>;
  /** Keeps a table from being changed until the transaction ends. Many transactions can do so at once. */
  lockShared(transaction: Db, table: string): Promise<void>;
  /** Writes the store anew, so that no deleted or replaced row is left in its files. */
  vacuum(db: Db): Promise<void>;
  /** Empties the write-ahead log, which still has the rows that were deleted lately. */
  emptyLog(db: Db): Promise<void>;
}
