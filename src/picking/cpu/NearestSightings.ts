import { comparePlaces, type Place, type Sighting } from '../samples/Sample.ts'

/** Keeps each unit's best sighting, for about the `wanted` units that come first. */
export class NearestSightings {
  /** Set once units have been let go. They all lie behind it. */
  frontier: Place | undefined
  private readonly best = new Map<number | string, Sighting & Place>()
  private readonly wanted: number
  private room: number

  constructor(wanted: number) {
    this.wanted = wanted
    this.room = 2 * wanted
  }

  /** `describe` is called only for a sighting that is kept. */
  offer(unit: number | string, place: Place, describe: () => Sighting): void {
    if (this.frontier && comparePlaces(place, this.frontier) > 0) return
    const known = this.best.get(unit)
    if (known && comparePlaces(place, known) >= 0) return
    this.best.set(unit, { ...describe(), ...place })
    if (this.best.size > this.room) this.letGo()
  }

  get sightings(): Sighting[] {
    return [...this.best.values()]
  }

  /** Those that tie with the last one wanted stay, since the order of drawing decides among them. */
  private letGo(): void {
    const frontier = [...this.best.values()].sort(comparePlaces)[this.wanted]
    for (const [unit, place] of this.best) if (comparePlaces(place, frontier) > 0) this.best.delete(unit)
    this.frontier = frontier
    this.room = 2 * this.best.size
  }
}
