import { Canvas } from '@react-three/fiber'
import { render } from '@testing-library/react'
import { Scatter, TiledTerrain } from 'pickable-scene'
import { createRef, StrictMode } from 'react'
import * as THREE from 'three'
import { expect, test, vi } from 'vitest'
import { gridOf, hills, PLAIN } from './worlds.ts'

const until = (condition) => vi.waitFor(condition, { timeout: 30_000 })

test('inline props rebuild nothing, plants follow the tiles to 1,000 km, and unmounting unloads them', async () => {
  const [terrain, grove] = [createRef(), createRef()]
  const drawn = new Set()
  const calls = []
  let root
  const world = (name, props = {}) => (
    <StrictMode>
      <div style={{ width: 96, height: 64 }}>
        <Canvas
          frameloop="demand"
          camera={{ position: [0, 50, 1], far: 200 }}
          onCreated={(state) => (root = state)}
        >
          <TiledTerrain
            ref={terrain}
            tiles={(square) => calls.push(name) && gridOf((x, z) => hills(x, z) / 5, square)}
            tileSize={64}
            samples={33}
            {...structuredClone(PLAIN)}
            onTileLoad={({ key }) => drawn.add(key)}
            onTileUnload={({ key }) => drawn.delete(key)}
            {...props}
          >
            <Scatter ref={grove} spacing={16}>
              <mesh>
                <boxGeometry />
              </mesh>
            </Scatter>
          </TiledTerrain>
        </Canvas>
      </div>
    </StrictMode>
  )
  const plants = () => {
    const mesh = grove.current.getObjectByProperty('isInstancedMesh', true)
    const at = (i) => new THREE.Vector3().fromArray(mesh.instanceMatrix.array, 16 * i + 12).add(mesh.position)
    return Array.from({ length: mesh.count }, (_, i) => at(i))
  }

  const { rerender, unmount } = render(world('first'))
  await until(() => expect(plants().length).toBeGreaterThan(20))
  const first = terrain.current
  await first.settled()
  const misplaced = () => plants().filter(({ x, y, z }) => Math.abs(first.heightAt(x, z) - y) > 1e-3)
  await until(() => expect(misplaced()).toEqual([]))

  calls.length = 0
  rerender(world('second', { textures: { green: { color: '#0000ff' } } }))
  await until(() => expect(first.database.getTexture('green').color).toBe('#0000ff'))
  await first.settled()
  expect([terrain.current === first, calls]).toEqual([true, []])

  root.camera.position.x = 1e6
  root.invalidate()
  await until(() => expect(Math.min(...plants().map(({ x }) => x))).toSatisfy((x) => x > 999_000 && x < 1e6))
  // A 32-bit float has steps of 6 cm there, which would put a plant beside its spot on the slope.
  await until(() => expect(misplaced()).toEqual([]))
  expect(new Set(calls)).toEqual(new Set(['second']))

  rerender(world('third', { tileSize: 128 }))
  await until(() => expect(calls).toContain('third'))
  expect([terrain.current === first, first.memoryUsed]).toEqual([false, 0])
  unmount()
  await until(() => expect(drawn.size).toBe(0))
})
