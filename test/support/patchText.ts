import { onTestFinished } from 'vitest'

/** Changes one of three's shader texts until the test ends, or the returned function is called. */
export function patchText(owner, name, change) {
  const before = owner[name]
  const undo = () => void (owner[name] = before)
  owner[name] = change(before)
  onTestFinished(undo)
  return undo
}
