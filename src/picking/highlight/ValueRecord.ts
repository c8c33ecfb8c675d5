/** A list of values that is written again and again, and tells whether it came out as it did the last time. */
export class ValueRecord {
  private readonly values: unknown[] = []
  private at = 0
  private changed = false

  add(value: unknown): void {
    const { values, at } = this
    if (at === values.length || values[at] !== value) {
      values[at] = value
      this.changed = true
    }
    this.at++
  }

  /** Ends one writing. True when it differs from the one before. */
  finish(): boolean {
    const changed = this.changed || this.at !== this.values.length
    if (changed) this.values.length = this.at
    this.at = 0
    this.changed = false
    return changed
  }
}
