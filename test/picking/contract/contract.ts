// What a picker promises, whichever back end answers. Each back end runs all of it: see `../contract.browser.test.ts`.
import { describe } from 'vitest'
import { camerasContract } from './cameras.ts'
import { changesContract } from './changes.ts'
import { hitsContract } from './hits.ts'
import { idsContract } from './ids.ts'
import { orderContract } from './order.ts'
import { radiusContract } from './radius.ts'
import { regionsContract } from './regions.ts'
import { suiteFor, type Backend } from './suite.ts'
import { toolsContract } from './tools.ts'
import { unitsContract } from './units.ts'

const PARTS = {
  units: unitsContract,
  ids: idsContract,
  hits: hitsContract,
  order: orderContract,
  cameras: camerasContract,
  radius: radiusContract,
  regions: regionsContract,
  changes: changesContract,
  tools: toolsContract,
}

export function describeContract(backend: Backend) {
  describe(`on ${backend.name}`, () => {
    const suite = suiteFor(backend)
    for (const [name, part] of Object.entries(PARTS)) describe(`${name}`, () => part(suite))
  })
}
