/** Milliseconds: the pause in arrivals that ends the wait, and the longest that it lasts from the first arrival. */
const [LULL_MS, LONGEST_MS] = [200, 1000]

/**
 * Holds the first picture back while tiles arrive in quick succession. From a cache or a fast server, each coarse
 * level would be built, baked and drawn only to flash by, and would delay the next.
 */
export class Opening {
  #first = Infinity
  #last = -Infinity

  noteArrival(): void {
    this.#last = performance.now()
    this.#first = Math.min(this.#first, this.#last)
  }

  /** How much longer to wait unless another tile arrives, in milliseconds. It is over at 0 or less. */
  get timeLeft(): number {
    return Math.min(this.#last + LULL_MS, this.#first + LONGEST_MS) - performance.now()
  }
}
