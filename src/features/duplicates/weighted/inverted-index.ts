import { forEach, type YieldIfDue } from '../yielding.js';

export interface Corpus {
  /** Each document is a list of item ids, which count from 0. */
  documents: number[][];
  itemCount: number;
  weightOf(item: number): number;
  /** An item in more documents than this is too common to be useful, and is not indexed. */
  longestList: number;
}

/** Finds the documents that share much of their weight with a given document. */
export class InvertedIndex {
  readonly #corpus: Corpus;
  /** All posting lists, concatenated. That of item `i` runs from `starts[i]` to `starts[i + 1]`. */
  #postings = new Int32Array(0);
  readonly #starts: Int32Array;
  readonly #weights: Float32Array;
  readonly #shared: Float32Array;

  private constructor(corpus: Corpus) {
    this.#corpus = corpus;
    this.#starts = new Int32Array(corpus.itemCount + 1);
    this.#weights = new Float32Array(corpus.documents.length);
    this.#shared = new Float32Array(corpus.documents.length);
  }

  static async of(corpus: Corpus, yieldIfDue: YieldIfDue): Promise<InvertedIndex> {
    const index = new InvertedIndex(corpus);
    await index.#fill(yieldIfDue);

    return index;
  }

  /** The earlier documents whose cosine similarity, over indexed items, is at least `leastCosine`. */
  similarBefore(document: number, leastCosine: number): number[] {
    const shared = this.#shared;
    const touched: number[] = [];

    for (const item of this.#corpus.documents[document] ?? []) {
      const weight = this.#corpus.weightOf(item);
      const end = this.#starts[item + 1] ?? 0;

      for (let at = this.#starts[item] ?? 0; at < end; at += 1) {
        const other = this.#postings[at] ?? 0;
        if (other >= document) break;

        if (shared[other] === 0) touched.push(other);
        shared[other] = (shared[other] ?? 0) + weight;
      }
    }

    const needed = leastCosine ** 2 * (this.#weights[document] ?? 0);
    const alike: number[] = [];

    for (const other of touched) {
      if ((shared[other] ?? 0) ** 2 >= needed * (this.#weights[other] ?? 0)) alike.push(other);
      shared[other] = 0;
    }

    return alike;
  }

  async #fill(yieldIfDue: YieldIfDue): Promise<void> {
    const { documents, itemCount, weightOf, longestList } = this.#corpus;
    const counts = new Int32Array(itemCount);

    await forEach(documents, yieldIfDue, (items) => {
      for (const item of items) counts[item] = (counts[item] ?? 0) + 1;
    });

    for (let item = 0; item < itemCount; item += 1) {
      const count = counts[item] ?? 0;

      this.#starts[item + 1] = (this.#starts[item] ?? 0) + (count > longestList ? 0 : count);
    }

    const next = this.#starts.slice();
    this.#postings = new Int32Array(this.#starts[itemCount] ?? 0);
    let document = 0;

    await forEach(documents, yieldIfDue, (items) => {
      for (const item of items) {
        const at = next[item] ?? 0;
        if (at === this.#starts[item + 1]) continue;

        this.#postings[at] = document;
        next[item] = at + 1;
        this.#weights[document] = (this.#weights[document] ?? 0) + weightOf(item);
      }

      document += 1;
    });
  }
}
