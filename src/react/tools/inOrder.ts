import { logFailure } from '../state/failures.ts'

/** Uses the answers of picks in the order in which they were asked for, however they arrive. */
interface InOrder {
  /** A pick that fails is logged and passed over. */
  add<Answer>(answer: Promise<Answer>, apply: (answer: Answer) => void): void
  /** Drops the answers that have yet to be applied. */
  forget(): void
}

export function createInOrder(): InOrder {
  let last: Promise<unknown> = Promise.resolve()
  let generation = 0
  return {
    add(answer, apply) {
      const asked = generation
      last = Promise.allSettled([answer, last])
        .then(async () => {
          const value = await answer
          if (asked === generation) apply(value)
        })
        .catch(logFailure)
    },
    forget() {
      generation++
      last = Promise.resolve()
    },
  }
}
