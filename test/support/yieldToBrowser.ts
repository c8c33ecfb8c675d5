// The browser tests take longest, and leave a core idle whenever their pages wait for the one GPU process.
// At a lower priority, the Node tests fill those gaps and do not hold the browser up.
import { constants, getPriority, setPriority } from 'node:os'

/** In steps of `nice`. Many more would starve a test until it timed out. */
const STEPS_BELOW_VITEST = 6

setPriority(Math.min(getPriority(process.ppid) + STEPS_BELOW_VITEST, constants.priority.PRIORITY_LOW))
