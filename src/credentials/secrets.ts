const MASK = '[redacted]';

/** Masking something this short would garble messages and hide nothing. */
const SHORTEST_SECRET = 4;

/** The credentials that this process holds, so that they can be redacted from all that it outputs. */
export class Secrets {
  readonly #spellings = new Set<string>();

  add(secret: string | undefined): void {
    if (secret === undefined || secret.length < SHORTEST_SECRET) return;

    this.#spellings.add(secret);
    this.#spellings.add(encodeURIComponent(secret));
    this.#spellings.add(JSON.stringify(secret).slice(1, -1));
  }

  redact(text: string): string {
    // Longest first, or a secret that contains another would be left half visible.
    const spellings = [...this.#spellings].sort((a, b) => b.length - a.length);

    return spellings.reduce((masked, spelling) => masked.replaceAll(spelling, MASK), text);
  }
}
