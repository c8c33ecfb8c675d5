// What can be known of an id, as the CPU and the shaders both read it.

/** A region has found it, or a highlight marks it. */
export const MARKED = 1
/** A filter refused it, so it covers nothing. */
export const REFUSED = 2
export type IdMark = typeof MARKED | typeof REFUSED

/** Words in each row, when the marks are read as a texture. Each word holds two bits for each of 16 ids. */
export const MARKS_WIDTH = 2048
