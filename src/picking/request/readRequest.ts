import { check, PickError } from '../../units/PickError.ts'
import type {
  CanvasPoint,
  CanvasRect,
  PickEngine,
  PickRequest,
  QueryOptions,
  RegionRequest,
} from '../Picker.ts'

export const MAX_DEPTH = 1024
const MAX_RADIUS = 32

const isNumberIn = (value: unknown, least: number, most: number): boolean =>
  typeof value === 'number' && value >= least && value <= most

function checkPixels(name: string, value: unknown): void {
  check(name, value, Number.isFinite(value), 'a finite number of CSS pixels')
}

export function checkRect(name: string, rect: CanvasRect): void {
  for (const side of ['x', 'y', 'width', 'height'] as const) checkPixels(`${name}.${side}`, rect?.[side])
}

function checkQuery(request: QueryOptions): void {
  check('The request', request, typeof request === 'object' && request !== null, 'an object')
  const { timeLimit, signal, engine = 'gpu' } = request
  for (const name of ['filter', 'filterUnit', 'groupBy'] as const) {
    const value = request[name]
    check(name, value, value === undefined || typeof value === 'function', 'a function')
  }
  check('engine', engine, engine === 'gpu' || engine === 'cpu', `'gpu' or 'cpu'`)
  const isTime = timeLimit === undefined || isNumberIn(timeLimit, 0, Infinity)
  check('timeLimit', timeLimit, isTime, 'a number of milliseconds from 0 up')
  check('signal', signal, !signal || typeof signal.addEventListener === 'function', 'an AbortSignal')
}

export type FullPickRequest = PickRequest & Required<Pick<PickRequest, 'depth' | 'radius' | 'engine'>>

/** A copy with its defaults filled in, so later edits by the caller do not reach a pick under way. */
export function readPickRequest(request: PickRequest): FullPickRequest {
  checkQuery(request)
  const { x, y, depth = 10, radius = 0, engine = 'gpu' } = request
  checkPixels('x', x)
  checkPixels('y', y)
  const isDepth = Number.isInteger(depth) && isNumberIn(depth, 1, MAX_DEPTH)
  check('depth', depth, isDepth, `a whole number from 1 to ${MAX_DEPTH}`)
  check('radius', radius, isNumberIn(radius, 0, MAX_RADIUS), `a number of CSS pixels from 0 to ${MAX_RADIUS}`)
  return { ...request, x, y, depth, radius, engine }
}

export interface FullRegionRequest extends QueryOptions {
  corners: CanvasPoint[]
  through: boolean
  inside: boolean
  engine: PickEngine
}

function readCorners({ rect, polygon }: RegionRequest): CanvasPoint[] {
  if (!rect === !polygon) throw new PickError('invalid-option', 'A region needs either rect or polygon.')
  if (rect) {
    checkRect('rect', rect)
    const { x, y, width, height } = rect
    return [
      { x, y },
      { x: x + width, y },
      { x: x + width, y: y + height },
      { x, y: y + height },
    ]
  }
  const isPolygon = Array.isArray(polygon) && polygon.length >= 3
  check('polygon', polygon, isPolygon, 'an array of 3 or more [x, y] corners')
  return polygon.map((corner, at) => {
    const isCorner = Number.isFinite(corner?.[0]) && Number.isFinite(corner[1])
    check(`polygon[${at}]`, corner, isCorner, 'a finite [x, y]')
    return { x: corner[0], y: corner[1] }
  })
}

/** A copy, as `readPickRequest` gives. */
export function readRegionRequest(request: RegionRequest): FullRegionRequest {
  checkQuery(request)
  const { through = false, inside = false, engine = 'gpu' } = request
  check('through', through, typeof through === 'boolean', 'true or false')
  check('inside', inside, typeof inside === 'boolean', 'true or false')
  return { ...request, corners: readCorners(request), through, inside, engine }
}
