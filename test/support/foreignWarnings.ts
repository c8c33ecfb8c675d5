/** What other libraries always say, whatever this one does. */
const FOREIGN_WARNINGS = [
  // react-three-fiber makes a Clock for each canvas.
  /THREE\.Clock: This module has been deprecated/,
  // Software renderers lack this extension.
  /KHR_parallel_shader_compile extension not supported/,
  // three, in the test of a bad palette.
  /THREE\.Color: Unknown color forest/,
]

export const isForeignWarning = (text: string): boolean => FOREIGN_WARNINGS.some((known) => known.test(text))
