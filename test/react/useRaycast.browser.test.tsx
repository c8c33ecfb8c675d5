import { Canvas } from '@react-three/fiber'
import { render } from '@testing-library/react'
import { useRaycast } from 'pickable-scene'
import { Suspense, use, useEffect, useRef } from 'react'
import { Plane, Vector3 } from 'three'
import { expect, test, vi } from 'vitest'
import { down, names } from '../raycast/shapes.ts'
import { mountScene, probeOf } from './scene.tsx'

function Quad({ name, z, ready }) {
  if (ready) use(ready)
  return (
    <mesh name={name} position-z={z}>
      <planeGeometry />
    </mesh>
  )
}

test('queries the scene or a ref, sees what arrives after Suspense, and keeps its identity', async () => {
  const seen = []
  const { promise, resolve } = Promise.withResolvers()
  function Scene() {
    const [group, unset] = [useRef(null), useRef(null)]
    const queries = { scene: useRaycast(), group: useRaycast(group), unset: useRaycast(unset) }
    useEffect(() => void seen.push(queries))
    return (
      <>
        <Quad name="outside" z={2} />
        <group ref={group}>
          <Quad name="inside" z={0} />
          <Suspense>
            <Quad name="late" z={1} ready={promise} />
          </Suspense>
        </group>
      </>
    )
  }
  const app = () => (
    <Canvas style={{ width: 64, height: 64 }}>
      <Scene />
    </Canvas>
  )
  const { rerender } = render(app())
  await vi.waitFor(() => expect(names(seen[0].scene.all(down()))).toEqual(['outside', 'inside']), 30_000)
  const { scene, group, unset } = seen[0]
  expect(group.nearest(down()).object.name).toBe('inside')
  expect([scene.any(down()), scene.any(down(), { filter: () => false }), unset.any(down())]).toEqual([
    true,
    false,
    false,
  ])

  resolve()
  await vi.waitFor(() => expect(group.nearest(down()).distance).toBe(9), 30_000)
  rerender(app())
  await vi.waitFor(() => expect(seen.length).toBeGreaterThan(1), 30_000)
  expect(seen.at(-1).group.nearest).toBe(group.nearest)
})

test("with clipping it obeys the renderer's planes, and it passes groupBy on", async () => {
  const rays = probeOf(() => useRaycast())
  const { three } = await mountScene(
    <group name="assembly">
      <Quad name="cut away" z={2} />
      <Quad name="kept" z={0} />
      <rays.Probe />
    </group>,
  )
  three().gl.clippingPlanes = [new Plane(new Vector3(0, 0, -1), 1)]
  const { nearest } = rays.current
  expect(names([nearest(down()), nearest(down(), { clipping: true })])).toEqual(['cut away', 'kept'])
  expect(nearest(down(), { groupBy: (object) => object.parent }).owner.name).toBe('assembly')
})
