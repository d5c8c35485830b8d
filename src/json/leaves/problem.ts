/**
 * Why a text is not a value of its type. It continues a sentence about the text, as "is not an integer" does,
 * and never repeats the text, which may be secret.
 */
export type Problem = string;
