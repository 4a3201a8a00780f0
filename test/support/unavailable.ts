/** This machine lacks the editor or browser that a kind of test needs. The message says what is missing. */
export class Unavailable extends Error {}
