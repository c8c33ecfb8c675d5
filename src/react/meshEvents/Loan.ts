/** Properties of other people's objects, replaced for a moment. */
export interface Loan {
  replace<Owner extends object, Key extends keyof Owner>(owner: Owner, key: Key, value: Owner[Key]): void
  /** Puts back all that was replaced. A second call does nothing. */
  giveBack(): void
}

export function createLoan(): Loan {
  const undoSteps: (() => void)[] = []
  return {
    replace(owner, key, value) {
      const old = owner[key]
      undoSteps.unshift(Object.hasOwn(owner, key) ? () => (owner[key] = old) : () => delete owner[key])
      owner[key] = value
    },
    giveBack() {
      for (const undo of undoSteps.splice(0)) undo()
    },
  }
}
