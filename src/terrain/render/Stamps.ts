/** Remembers what each product was last made from, so that it is made again only when that changes. */
export class Stamps {
  readonly #inputs = new Map<string, readonly unknown[]>()
  readonly #versions = new Map<string, number>()

  /** Calls `make` unless `inputs` are, item for item, those of the last call. Returns a number that changes if it did. */
  refresh(product: string, inputs: readonly unknown[], make: () => void): number {
    const old = this.#inputs.get(product)
    let version = this.#versions.get(product) ?? 0
    if (old?.length === inputs.length && old.every((input, i) => input === inputs[i])) return version
    this.#inputs.set(product, inputs)
    this.#versions.set(product, ++version)
    make()
    return version
  }
}
