import { partition } from 'es-toolkit/array';
import { sumBy } from 'es-toolkit/math';
import { type AllowDeny, compileAllowDeny } from '../../../model/patterns.js';
import type { Counts, QueryDay } from '../../../model/usage.js';
import { userUrn } from '../urns.js';

export type UserCount = [user: string, runs: number];

/** The users whom `user_email_pattern` admits. */
export class CountedUsers {
  readonly #verdictOn: ReturnType<typeof compileAllowDeny>;

  constructor(pattern: AllowDeny) {
    this.#verdictOn = compileAllowDeny(pattern);
  }

  /** DataHub matches the URN where its docs say the address, so recipes have been written for both. */
  admits(user: string | null): boolean {
    if (user === null) return true;

    const verdicts = [user, userUrn(user)].map(this.#verdictOn);

    return verdicts.includes('admitted') && !verdicts.includes('denied');
  }

  /** Keeps the admitted users. The total also includes runs whose user is unknown. */
  narrow(total: number, counts: Counts): { total: number; users: UserCount[] } {
    const [users, others] = partition(Object.entries(counts), ([user]) => this.admits(user));

    return { total: total - sumBy(others, ([, runs]) => runs), users };
  }

  hasRun({ popularity, lastUser }: QueryDay): boolean {
    return popularity
      ? this.narrow(popularity.runs, popularity.users).total > 0
      : this.admits(lastUser);
  }
}
