import * as core from 'pickable-scene/core'
import { seeded } from '../support/random.ts'
import { randomHills } from './grounds.ts'

const KINDS = ['quick', 'slow', 'stalled', 'missing', 'slow-missing']

/**
 * Makes random updates without waiting for them, then random edits to the database. `url` turns `KIND/N.asc` or
 * `KIND/N.png` into a URL. Gives the terrain, and a fresh one of the options of the updates that resolved.
 */
export async function runRandomUpdates(
  seed,
  url,
  { createTerrain = core.createTerrain, onStep = () => {} } = {},
) {
  const random = seeded(seed)
  const number = () => 1 + Math.floor(random() * 8)
  const oneOf = (list) => list[Math.floor(random() * list.length)]
  const file = (ending, kinds = KINDS) => url(`${oneOf(kinds)}/${number()}.${ending}`)
  const textures = (kinds) => ({ low: { albedo: file('png', kinds) }, high: { color: number() * 0x1f2f0f } })
  const biomes = () => ({ 0: { altitude: [{ upTo: number(), texture: 'low' }, { texture: 'high' }] } })
  const choices = [
    () => ({ heightmap: file('asc'), heightBlend: number() / 8 }),
    () => ({ heightmap: randomHills(number(), 9, 9) }),
    () => ({ textures: textures(), blendRadius: number() }),
    () => ({ biomes: biomes() }),
    () => ({ heightScale: number() }),
    () => ({ blendRadius: 2 * number() }),
  ]
  const first = {
    heightmap: randomHills(seed, 9, 9),
    size: [16, 16],
    textures: textures(['quick']),
    biomes: biomes(),
  }
  const terrain = await createTerrain(first)
  const updates = []
  const send = (changes) =>
    updates.push(
      terrain.update(changes).then(
        () => changes,
        () => ({}),
      ),
    )
  for (let step = 0; step < 10; step++) {
    send(oneOf(choices)())
    if (random() < 0.4) await new Promise((resume) => setTimeout(resume, 20 * random()))
    onStep(terrain)
  }
  // Whatever is stalled is replaced in the end.
  send({
    heightmap: oneOf([file('asc', ['slow']), randomHills(seed, 7, 9)]),
    textures: textures(['quick', 'slow']),
  })
  const options = Object.assign(first, ...(await Promise.all(updates)))

  for (const kinds of [KINDS, KINDS, ['quick', 'slow']]) {
    const albedo = file('png', kinds)
    options.textures = { ...options.textures, high: { ...options.textures.high, albedo } }
    terrain.database.removeMap('high', 'albedo')
    terrain.database.addMap('high', 'albedo', albedo)
    await terrain.update({ heightBlend: options.heightBlend })
    onStep(terrain)
  }
  await terrain.settled()
  return { terrain, fresh: await createTerrain(options) }
}
