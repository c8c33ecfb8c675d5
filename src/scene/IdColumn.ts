import { Memo } from '../spatial/memo.ts'
import { versionOf, type Attribute } from '../spatial/Vertices.ts'

/** A few searches cost less than a table of all the ids. */
const SEARCHES_BEFORE_TABLE = 16

/** Ids are whole numbers. Those in a float attribute may be a little off, as after mesh compression. */
export function readId(attribute: Attribute, at: number): number {
  return Math.round(attribute.getX ? attribute.getX(at) : attribute.array[at]) + 0
}

/** The ids that an attribute holds for the items from `start` up to `end`, as they stand now. */
export class IdColumn {
  private readonly attribute: Attribute
  private readonly start: number
  private readonly end: number
  private unique: boolean | undefined
  private greatest: number | undefined
  private searches = 0
  private table: Map<number, number> | undefined

  constructor(attribute: Attribute, start: number, end: number) {
    this.attribute = attribute
    this.start = start
    this.end = end
  }

  /** Whether no two items have the same id. */
  get isUnique(): boolean {
    return (this.unique ??= this.checkUnique())
  }

  /** -1 where there are no items. */
  get greatestId(): number {
    if (this.greatest === undefined) {
      let greatest = -1
      for (let at = this.start; at < this.end; at++) greatest = Math.max(greatest, readId(this.attribute, at))
      this.greatest = greatest
    }
    return this.greatest
  }

  /** The first item that has the id. */
  find(id: number): number | undefined {
    const { attribute, start, end } = this
    if (this.searches++ < SEARCHES_BEFORE_TABLE) {
      for (let at = start; at < end; at++) if (readId(attribute, at) === id) return at
      return undefined
    }
    if (!this.table) {
      this.table = new Map()
      for (let at = end - 1; at >= start; at--) this.table.set(readId(attribute, at), at)
    }
    return this.table.get(id)
  }

  private checkUnique(): boolean {
    const { attribute, start, end } = this
    // Ids that rise, and classes that repeat at once, are both told without sorting.
    let at = start + 1
    while (at < end && readId(attribute, at) > readId(attribute, at - 1)) at++
    if (at >= end) return true
    if (readId(attribute, at) === readId(attribute, at - 1)) return false
    const ids = new Float64Array(end - start)
    for (at = start; at < end; at++) ids[at - start] = readId(attribute, at)
    return ids.sort().every((id, place) => id !== ids[place - 1])
  }
}

const columns = /* @__PURE__ */ new Memo<IdColumn>()

/** Keeps what the column has worked out until the attribute is edited. */
export function idColumnOf(attribute: Attribute, start: number, end: number): IdColumn {
  const last = Math.min(end, attribute.count)
  const inputs = [attribute.array, versionOf(attribute), start, last]
  return columns.get(attribute, inputs, () => new IdColumn(attribute, start, last))
}
