type Triple = [x: number, y: number, z: number]

/** Metres. `at` is the centre, from the element's own position. */
interface Block {
  at: Triple
  size: Triple
  color: string
  glass?: boolean
}

/** One thing that a user would name, made of several meshes. */
export interface BuildingElement {
  name: string
  trade: string
  position: Triple
  /** Radians about the vertical. */
  turn?: number
  blocks: Block[]
}

const TRADES = {
  Column: 'Structure',
  Parapet: 'Facade',
  Window: 'Facade',
  Partition: 'Interior',
  Desk: 'Interior',
  Duct: 'Services',
}

export const STOREY_HEIGHT = 3
const [WIDTH, DEPTH] = [12, 8]
const [CONCRETE, BRICK, FRAME, WOOD] = ['#c9ccd2', '#c9805c', '#39414f', '#dcb67c']

function windowBlocks(width: number): Block[] {
  return [
    { at: [0, 1.8, 0], size: [width, 1.9, 0.04], color: '#9fd0ff', glass: true },
    ...[-1, 0, 1].map((side): Block => ({
      at: [(side * width) / 2, 1.8, 0],
      size: [0.08, 1.9, 0.12],
      color: FRAME,
    })),
    ...[0.88, 2.72].map((y): Block => ({ at: [0, y, 0], size: [width, 0.08, 0.14], color: FRAME })),
  ]
}

function deskBlocks(): Block[] {
  return [
    { at: [0, 0.74, 0], size: [1.7, 0.06, 0.85], color: WOOD },
    ...[-0.78, 0.78].map((x): Block => ({ at: [x, 0.36, 0], size: [0.06, 0.72, 0.75], color: FRAME })),
    { at: [0, 1.02, -0.2], size: [0.65, 0.4, 0.04], color: '#20252e' },
    { at: [0, 0.24, 0.75], size: [0.5, 0.48, 0.5], color: '#4f9cf0' },
    { at: [0, 0.7, 0.97], size: [0.5, 0.45, 0.06], color: '#4f9cf0' },
  ]
}

function slab(name: string, y: number): BuildingElement {
  const size: Triple = [WIDTH + 0.6, 0.25, DEPTH + 0.6]
  return {
    name,
    trade: 'Floors',
    position: [0, y, 0],
    blocks: [{ at: [0, -0.125, 0], size, color: CONCRETE }],
  }
}

function storey(level: number): BuildingElement[] {
  const y = level * STOREY_HEIGHT
  const elements = [slab(`Floor ${level}`, y)]
  const add = (kind: keyof typeof TRADES, [x, z]: number[], blocks: Block[], turn = 0): void => {
    const number = elements.filter((element) => element.name.startsWith(kind)).length + 1
    elements.push({
      name: `${kind} ${level}.${number}`,
      trade: TRADES[kind],
      position: [x, y, z],
      turn,
      blocks,
    })
  }
  const bay = (place: number[], turn: number): void => {
    add('Parapet', place, [{ at: [0, 0.42, 0], size: [3.6, 0.84, 0.24], color: BRICK }], turn)
    add('Window', place, windowBlocks(3.5), turn)
  }

  for (const x of [-4, 0, 4]) for (const side of [-1, 1]) bay([x, (side * DEPTH) / 2], 0)
  for (const z of [-2, 2]) for (const side of [-1, 1]) bay([(side * WIDTH) / 2, z], Math.PI / 2)
  for (const x of [-6, -2, 2, 6]) {
    for (const z of [-4, 0, 4])
      add('Column', [x, z], [{ at: [0, 1.375, 0], size: [0.4, 2.75, 0.4], color: CONCRETE }])
  }
  add('Partition', [-2, -2], [{ at: [0, 1.375, 0], size: [0.14, 2.75, 3.6], color: '#ece7dd' }])
  add('Duct', [0, -0.7], [{ at: [0, 2.5, 0], size: [11, 0.3, 0.45], color: '#52c79a' }])
  for (const x of [-4, 0, 4]) for (const z of [-2.4, 1.8]) add('Desk', [x, z], deskBlocks())
  return elements
}

export function createElements(storeys: number): BuildingElement[] {
  return [
    ...Array.from({ length: storeys }, (_, level) => storey(level)).flat(),
    slab('Roof', storeys * STOREY_HEIGHT),
  ]
}
