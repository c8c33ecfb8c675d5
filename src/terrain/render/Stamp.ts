/** Remembers what something was last made from, so that it is made again only when that changes. */
export class Stamp {
  #inputs: readonly unknown[] | undefined

  /** Whether `inputs` differ, item for item, from those of the last call. */
  renew(...inputs: unknown[]): boolean {
    const old = this.#inputs
    this.#inputs = inputs
    return old?.length !== inputs.length || old.some((input, i) => input !== inputs[i])
  }
}
