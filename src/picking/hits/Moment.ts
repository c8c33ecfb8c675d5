// An answer must be all of one moment. Its samples come from the scene as it was at the request, but ids, faces
// and `data` are read at the reply, and the app may have changed its rows in between.
import type { InstancedMesh } from 'three'
import { versionOf, type Attribute } from '../../spatial/Vertices.ts'
import { sameValues } from '../../spatial/memo.ts'
import type { Unit } from '../../units/unit.ts'
import type { Draw } from '../candidates/Draw.ts'
import { idsPerItem } from '../samples/Numbering.ts'
import { unitOf, type Piece } from '../samples/Piece.ts'

/** The most units that are named at the request. It tells rows that move from rows that are replaced. */
const MOST_NAMED_AHEAD = 256

/** What a draw's samples depend on. */
interface Stamp {
  /** The geometry and its attributes. */
  sources: unknown[]
  /** Counts and versions, which tell of edits in place. */
  edits: number[]
  /** The versions of its vertices. */
  shape: number[]
}

function stampOf({ object, kind }: Draw): Stamp {
  const { geometry, instanceMatrix } = object as InstancedMesh
  const { attributes, index, drawRange } = geometry
  const present = (list: (Attribute | null | undefined)[]): Attribute[] => list.filter((each) => !!each)
  const all = present([instanceMatrix, index, ...Object.values(attributes)])
  return {
    sources: [geometry, ...all],
    edits: [kind.itemCount(object), drawRange.start, drawRange.count, ...all.map(versionOf)],
    shape: present([attributes.position, index]).map(versionOf),
  }
}

/** A `data` function may make a new object for the same row at each call. */
function isSameData(a: unknown, b: unknown): boolean {
  if (Object.is(a, b)) return true
  const isRecord = (value: unknown): value is object => value?.constructor === Object
  return isRecord(a) && isRecord(b) && sameValues(Object.entries(a).flat(), Object.entries(b).flat())
}

/** The state of some draws at the time of a request. */
export class Moment {
  private readonly stamps = new Map<Draw, Stamp>()
  /** By ordinal. */
  private readonly namedAhead = new Map<Draw, Unit[]>()

  constructor(draws: Draw[]) {
    let room = MOST_NAMED_AHEAD
    for (const draw of draws) {
      // What is one unit has no rows, and the GPU alone tells where it was hit.
      if (!draw.pickable || draw.kind.isOneUnit) continue
      this.stamps.set(draw, stampOf(draw))
      const hasRows = !!draw.items || !!draw.kind.idField
      if (!hasRows || draw.count > room || idsPerItem(draw, true) > 1 || !draw.namer.followsRows) continue
      room -= draw.count
      this.nameAhead(draw)
    }
  }

  /** Whether an answer with these pieces would mix this moment with the present. */
  hasPassed(pieces: Piece[]): boolean {
    const edited = new Map<Draw, { shape: boolean }>()
    for (const [draw, then] of this.stamps) {
      const now = stampOf(draw)
      if (!sameValues(now.sources, then.sources)) return true
      if (!sameValues(now.edits, then.edits)) edited.set(draw, { shape: !sameValues(now.shape, then.shape) })
    }
    return edited.size > 0 && pieces.some((piece) => this.isOutdated(piece, edited.get(piece.draw)))
  }

  /** The piece's unit as it was at this moment, if that can still be told. */
  unitOf(piece: Piece): Unit | undefined {
    const { draw, ordinal } = piece
    const named = this.namedAhead.get(draw)?.[ordinal]
    const then = this.stamps.get(draw)
    if (named || !then) return named ?? unitOf(piece)
    const now = stampOf(draw)
    const isUnchanged = sameValues(now.sources, then.sources) && sameValues(now.edits, then.edits)
    return isUnchanged || !this.readsRows(draw) ? unitOf(piece) : undefined
  }

  private isOutdated(piece: Piece, edit: { shape: boolean } | undefined): boolean {
    if (!edit) return false
    const { draw, ordinal } = piece
    // A triangle or a segment is found among the vertices as they are at the reply.
    if (edit.shape && !('isPoints' in draw.object)) return true
    const then = this.namedAhead.get(draw)?.[ordinal]
    if (!then) return this.readsRows(draw)
    if (draw.namer.itemWithId(then.instanceId ?? then.batchId ?? 0) === undefined) return true
    const now = unitOf(piece)
    return now.key !== then.key || now.featureId !== then.featureId || !isSameData(now.data, then.data)
  }

  /** Where the GPU gave an instance's own id, no order of rows comes into it. */
  private readsRows({ namer, instanceIds }: Draw): boolean {
    return namer.followsRows && !(instanceIds && !namer.features)
  }

  private nameAhead(draw: Draw): void {
    try {
      const units = Array.from({ length: draw.count }, (_, ordinal) => unitOf({ draw, ordinal, vertex: 0 }))
      this.namedAhead.set(draw, units)
    } catch {
      // The app's `data` need not hold for a candidate that turns out not to be hit.
    }
  }
}
