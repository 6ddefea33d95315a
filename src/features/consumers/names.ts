import type { Consumer } from '../../model/consumers.js';
import type { View } from '../../store/schema.js';

/** What is known of a consumer besides its id. Each part is null if it could not be read. */
export interface ConsumerDetails {
  name: string | null;
  owner: string | null;
  /** Its page in its workspace. */
  url: string | null;
  isDeleted: boolean;
}

export interface ConsumerNames {
  detailsOf(consumer: Consumer): ConsumerDetails;
  /** The name of a user or a service principal whom an event gives by id. Anything else is unchanged. */
  nameOfUser(user: string): string;
}

/** Looks up many consumers, and the users who ran them, at once. */
export async function readConsumerNames(
  _view: View,
  _consumers: (Consumer & { user?: string | null })[],
): Promise<ConsumerNames> {
  return {
    detailsOf: ({ kind, id }) => {
      const person = kind === 'user' || kind === 'engine' ? id : null;

      return {
        name: kind === 'recipient' ? id : person,
        owner: person,
        url: null,
        isDeleted: false,
      };
    },
    nameOfUser: (user) => user,
  };
}

/** The ids of the consumers whose names hold this text, in any case. */
export async function searchConsumerNames(_view: View, _text: string): Promise<string[]> {
  return [];
}
