/** A list of numbers that is written again and again, and tells whether it came out as it did the last time. */
export class NumberRecord {
  private numbers = new Float64Array(256)
  private at = 0
  private length = -1
  private changed = false

  add(value: number): void {
    if (this.at === this.numbers.length) this.grow()
    const old = this.numbers[this.at]
    if (old !== value && !Object.is(old, value)) {
      this.numbers[this.at] = value
      this.changed = true
    }
    this.at++
  }

  addAll(values: ArrayLike<number>): void {
    for (let i = 0; i < values.length; i++) this.add(values[i])
  }

  /** Ends one writing. True when it differs from the one before. */
  finish(): boolean {
    const changed = this.changed || this.at !== this.length
    this.length = this.at
    this.at = 0
    this.changed = false
    return changed
  }

  private grow(): void {
    const { numbers } = this
    this.numbers = new Float64Array(numbers.length * 2)
    this.numbers.set(numbers)
  }
}
