import { createRequire } from 'node:module';
import { memoize } from 'es-toolkit/function';
import { Int64, Types } from './thrift-messages.js';

// The very versions that the driver reads with.
const requireAsDriver = createRequire(createRequire(import.meta.url).resolve('@databricks/sql'));
const arrow = requireAsDriver('apache-arrow');
const lz4 = requireAsDriver('lz4-napi');

const { TSparkRowSetType: Format, TTypeId } = Types;

/** The bytes that end an Arrow stream. */
const END_MARK_LENGTH = 8;

/** Building Arrow's vectors is slow, and the same few lists of columns come again and again. */
const arrowSchemaOf = memoize((columns) => splitStream(toArrowStream(columns, [])).schema, {
  getCacheKey: JSON.stringify,
});

/** A statement's GetResultSetMetadata, in the format that its request asked for. */
export function describeResult({ columns, isArrow, isCompressed }) {
  return {
    schema: { columns: columns.map(toColumnDescription) },
    resultFormat: isArrow ? Format.ARROW_BASED_SET : Format.COLUMN_BASED_SET,
    arrowSchema: isArrow ? arrowSchemaOf(columns) : undefined,
    lz4Compressed: isCompressed,
  };
}

/** A statement's next FetchResults. */
export function takeRows(statement, size) {
  const first = statement.served;
  const rows = statement.rows.slice(first, first + size);
  statement.served += rows.length;

  const list = statement.isArrow
    ? { arrowBatches: rows.length === 0 ? [] : [toArrowBatch(statement, rows)] }
    : { columns: toThriftColumns(statement, rows) };

  return {
    hasMoreRows: statement.served < statement.rows.length,
    results: { startRowOffset: new Int64(first), rows: [], ...list },
  };
}

/** What a link to cloud storage gives. */
export function toArrowFile(statement, rows) {
  return compressIfAsked(statement, toArrowStream(statement.columns, rows));
}

function toColumnDescription({ name, type }, index) {
  const primitiveEntry = { type: type === 'VARCHAR' ? TTypeId.STRING_TYPE : TTypeId.BIGINT_TYPE };

  return { columnName: name, position: index + 1, typeDesc: { types: [{ primitiveEntry }] } };
}

function toThriftColumns({ columns }, rows) {
  return columns.map(({ type }, index) => {
    const cells = rows.map((row) => row[index]);
    const nulls = Buffer.alloc(Math.ceil(cells.length / 8));
    for (const [at, cell] of cells.entries()) if (cell === null) nulls[at >> 3] |= 1 << (at & 7);

    return type === 'VARCHAR'
      ? { stringVal: { nulls, values: cells.map((cell) => cell ?? '') } }
      : { i64Val: { nulls, values: cells.map((cell) => new Int64(Number(cell ?? 0))) } };
  });
}

/** An inline batch has no schema: the driver puts the metadata's before it. */
function toArrowBatch(statement, rows) {
  const { batch } = splitStream(toArrowStream(statement.columns, rows));

  return { batch: compressIfAsked(statement, batch), rowCount: new Int64(rows.length) };
}

function toArrowStream(columns, rows) {
  const vectors = columns.map(({ name, type }, index) => {
    const cells = rows.map((row) => row[index]);
    const numbers = () => cells.map((cell) => (cell === null ? null : BigInt(Number(cell))));

    return [
      name,
      type === 'VARCHAR'
        ? arrow.vectorFromArray(cells, new arrow.Utf8())
        : arrow.vectorFromArray(numbers(), new arrow.Int64()),
    ];
  });

  return Buffer.from(arrow.tableToIPC(new arrow.Table(Object.fromEntries(vectors)), 'stream'));
}

/** A stream starts with a four-byte mark, the length of its schema in four more, and the schema. */
function splitStream(stream) {
  const schemaEnd = 8 + stream.readInt32LE(4);

  return {
    schema: stream.subarray(0, schemaEnd),
    batch: stream.subarray(schemaEnd, -END_MARK_LENGTH),
  };
}

function compressIfAsked({ isCompressed }, bytes) {
  return isCompressed ? lz4.compressFrameSync(bytes) : bytes;
}
