/** A request got no answer. That may pass, and says nothing yet about the program. */
export class Unanswered extends Error {}

/** @param {unknown} error */
export const isAborted = (error) => error instanceof Error && error.name === 'AbortError';

/** @param {unknown} error */
export const messageOf = (error) => (error instanceof Error ? error.message : String(error));
