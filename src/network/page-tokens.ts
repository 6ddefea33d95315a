import { LakemapError } from '../model/errors.js';
import { digest } from '../text/digest.js';

/** The tokens that one walk through a list has followed. One that comes twice would never end it. */
export class PageTokens {
  readonly #doing: string;
  readonly #followed = new Set<string>();

  /** `doing` starts the sentence of the error, as in "Listing catalogs". */
  constructor(doing: string) {
    this.#doing = doing;
  }

  /** Gives back a token that is new. For a list that pages by offset, pass the page's own text. */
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
