import { expect } from 'vitest'
import { TerrainError, type TerrainErrorCode } from 'pickable-scene/core'

export async function expectRefusal(load: Promise<unknown>, code: TerrainErrorCode, message: RegExp) {
  const error = await load.then(
    () => 'no error',
    (reason: unknown) => reason,
  )
  expect(error).toBeInstanceOf(TerrainError)
  expect(error).toMatchObject({ code, message: expect.stringMatching(message) })
}
