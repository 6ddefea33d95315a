import { serveWorkspace } from './https-server.js';
import { onFinished } from './lifetime.js';
import { describeResult, toArrowFile } from './result-formats.js';
import { Int64, Types } from './thrift-messages.js';

export const SIGNATURE = 'link-marker-8c2';

/**
 * Cloud storage for a fake warehouse, which then hands out links to results of more than one file.
 * `faultOf(index)` can spoil a result's nth file: `{http}`, `{cut: true}`, `{page}`, `{expired: true}`.
 */
export class ResultLinks {
  downloads = 0;
  faultOf = () => undefined;
  rowsPerFile = 4;
  #files = [];

  static async start(warehouse) {
    const links = new ResultLinks();
    const server = await serveWorkspace((request, _, response) => links.#serve(request, response));
    onFinished(() => server.close());

    links.origin = server.keys.workspace_url;
    links.caPath = server.keys.ca_certificate_path;
    warehouse.intercept = (call) => links.intercept(call);

    return links;
  }

  intercept({ method, statement }) {
    if (!statement?.mayLink || !(statement.rows?.length > this.rowsPerFile)) return undefined;

    if (method === 'GetResultSetMetadata') {
      const resultFormat = Types.TSparkRowSetType.URL_BASED_SET;

      return { reply: { ...describeResult(statement), resultFormat } };
    }

    return method === 'FetchResults' ? { reply: this.#nextLink(statement) } : undefined;
  }

  #nextLink(statement) {
    const first = statement.served;
    const rows = statement.rows.slice(first, first + this.rowsPerFile);
    const fault = this.faultOf(first / this.rowsPerFile) ?? {};
    const bytes = toArrowFile(statement, rows);

    statement.served += rows.length;

    const link = {
      fileLink: `${this.origin}/${this.#files.push({ bytes, fault }) - 1}?signature=${SIGNATURE}`,
      expiryTime: new Int64(Date.now() + (fault.expired ? -1 : 900_000)),
      startRowOffset: new Int64(first),
      rowCount: new Int64(rows.length),
      bytesNum: new Int64(bytes.length),
    };

    return {
      hasMoreRows: statement.served < statement.rows.length,
      results: {
        startRowOffset: new Int64(first),
        rows: [],
        resultLinks: rows.length ? [link] : [],
      },
    };
  }

  #serve(request, response) {
    const { bytes, fault } = this.#files[Number.parseInt(request.url.slice(1), 10)];
    this.downloads += 1;

    if (fault.cut) return response.destroy();

    return response.writeHead(fault.http ?? 200).end(fault.page ?? bytes);
  }
}
