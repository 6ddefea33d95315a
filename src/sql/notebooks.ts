/** A notebook's source as one script, with every line where it was. */
export interface NotebookScript {
  sql: string;
  /** The first lines of the cells that run something other than SQL. */
  skippedCells: number[];
}

const SIGN_OF_NOTEBOOK = /^\uFEFF?(--|#|\/\/) (Databricks notebook source|COMMAND -{5}|MAGIC )/m;
const SEPARATOR = /^(--|#|\/\/) COMMAND -{5,}\s*$/;
const HEADING = /^\uFEFF?(--|#|\/\/) (Databricks notebook source|DBTITLE )/;
const MAGIC = /^(--|#|\/\/) MAGIC ?/;
const LANGUAGE = /^\s*%([\w-]+)/;

/** Ends each cell with a semicolon and blanks those that are not SQL. Other text is left as it is. */
export function notebookScript(text: string): NotebookScript {
  const commentMark = SIGN_OF_NOTEBOOK.exec(text)?.[1];
  if (commentMark === undefined) return { sql: text, skippedCells: [] };

  const cells: string[][] = [[]];

  for (const line of text.split(/\r\n?|\n/)) {
    if (SEPARATOR.test(line)) cells.push([]);
    else cells.at(-1)?.push(HEADING.test(line) ? '' : line);
  }

  const skippedCells: number[] = [];
  let firstLine = 1;

  const scripts = cells.map((lines) => {
    const start = lines.findIndex((line) => line.trim() !== '');
    const magic = LANGUAGE.exec(lines[start]?.replace(MAGIC, '') ?? '')?.[1];
    const language = magic?.toLowerCase() ?? (commentMark === '--' ? 'sql' : 'other');

    if (start !== -1 && !/^(sql|md.*)$/.test(language)) skippedCells.push(firstLine + start);
    firstLine += lines.length + 1;

    if (magic === undefined) return lines.map((line) => (language === 'sql' ? line : ''));

    return lines.map((line) => {
      if (language === 'sql') return line.replace(MAGIC, '').replace(LANGUAGE, '');

      // In a file that was edited by hand, SQL can follow a magic cell with no separator.
      return commentMark === '--' && MAGIC.test(lines[start] ?? '') ? line : '';
    });
  });

  const sql = scripts.map((lines) => lines.map((line) => `${line}\n`).join('')).join(';\n');

  return { sql, skippedCells };
}
