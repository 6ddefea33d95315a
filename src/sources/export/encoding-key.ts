import { z } from 'zod';
import { text } from '../../config/fields.js';

/** Any name that `TextDecoder` knows, given back in its standard spelling. */
export const encoding = text.transform((label, context) => {
  try {
    return new TextDecoder(label).encoding;
  } catch {
    context.addIssue('must name an encoding, such as utf-8, windows-1252 or shift_jis.');

    return z.NEVER;
  }
});
