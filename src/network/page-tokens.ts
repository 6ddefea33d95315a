import { LakemapError } from '../model/errors.js';
import { digest } from '../text/digest.js';

/** Remembers a listing's page tokens, because one that comes twice would make it loop for ever. */
export class PageTokens {
  readonly #doing: string;
  readonly #followed = new Set<string>();

  /** `doing` starts the sentence of the error, as in "Listing catalogs". */
  constructor(doing: string) {
    this.#doing = doing;
  }

  /** Returns the token, or throws if it is a repeat. For paging by offset, pass the page's text. */
  follow(token: string): string {
    const key = digest(token);

    if (this.#followed.has(key)) {
      throw new LakemapError(
        'missing',
        `${this.#doing} gave the same page again and again. Check any proxy or cache in front of the service.`,
      );
    }

    this.#followed.add(key);

    return token;
  }
}
