const [LINE_FEED, RETURN, QUOTE, BACKSLASH, OPEN_LIST, CLOSE_LIST, OPEN_OBJECT, CLOSE_OBJECT] = [
  ...'\n\r"\\[]{}',
].map((character) => character.charCodeAt(0));

/** Follows JSON text a character at a time, for what no parser tells: the depth and the line. */
export class JsonNesting {
  depth = 0;
  line = 1;
  #isInString = false;
  #isEscaped = false;
  #previous = 0;

  read(code: number): void {
    if (code === RETURN || (code === LINE_FEED && this.#previous !== RETURN)) this.line += 1;
    this.#previous = code;

    if (this.#isEscaped) this.#isEscaped = false;
    else if (code === QUOTE) this.#isInString = !this.#isInString;
    else if (this.#isInString) this.#isEscaped = code === BACKSLASH;
    else if (code === OPEN_LIST || code === OPEN_OBJECT) this.depth += 1;
    else if (code === CLOSE_LIST || code === CLOSE_OBJECT) this.depth -= 1;
  }
}
