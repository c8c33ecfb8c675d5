export function sameValues(a: readonly unknown[], b: readonly unknown[]): boolean {
  return a.length === b.length && a.every((value, at) => Object.is(value, b[at]))
}

/** Keeps one value for each owner, for as long as the owner lives and the value's inputs stay the same. */
export class Memo<Value> {
  private readonly entries = new WeakMap<object, { inputs: unknown[]; value: Value }>()

  get(owner: object, inputs: unknown[], compute: (previous: Value | undefined) => Value): Value {
    let entry = this.entries.get(owner)
    if (!entry || !sameValues(entry.inputs, inputs)) {
      entry = { inputs, value: compute(entry?.value) }
      this.entries.set(owner, entry)
    }
    return entry.value
  }
}
