import { useFrame, useThree } from '@react-three/fiber'
import type { Meta, StoryObj } from '@storybook/react-vite'
import { PickableScene, useRaycast } from 'pickable-scene'
import { useEffect, useMemo, useRef, useState, type ReactElement, type RefObject } from 'react'
import {
  Color,
  Matrix4,
  Raycaster,
  Vector2,
  Vector3,
  type Group,
  type InstancedMesh,
  type LineSegments,
  type Object3D,
} from 'three'
import { createValley, heightAt } from './scenes/valley.ts'
import { Panel } from './stage/Panel.tsx'
import { Stage } from './stage/Stage.tsx'

interface Args {
  trees: number
  walkers: number
  compare: boolean
}

interface Timing {
  seen: number
  /** Milliseconds for all of a frame's sight lines. */
  ours: number
  theirs?: number
}

const MAST = 8
const SKY_HEIGHT = 100
const [UP, DOWN] = [new Vector3(0, 1, 0), new Vector3(0, -1, 0)]
const [SEEN, UNSEEN] = [new Color('#ffd54a'), new Color('#3d6bff')]
const raycaster = new Raycaster()
const [eye, head, matrix] = [new Vector3(), new Vector3(), new Matrix4()]

/** Stands upright on the ground or the roof under the pointer. */
function Tower({ valley, ref }: { valley: Group; ref: RefObject<Group | null> }): ReactElement {
  const { nearest } = useRaycast(valley)
  const get = useThree((state) => state.get)
  useEffect(() => {
    const canvas = get().gl.domElement
    const placer = new Raycaster()
    const filter = (object: Object3D): boolean => object.name !== 'tree'

    function place({ offsetX, offsetY }: PointerEvent): void {
      const { camera, size } = get()
      placer.setFromCamera(
        new Vector2((2 * offsetX) / size.width - 1, 1 - (2 * offsetY) / size.height),
        camera,
      )
      const pointed = nearest(placer, { filter })
      if (!pointed) return
      // A ray from the sky, a little way into what was pointed at, turns a wall into the roof above it.
      placer.set(
        pointed.point
          .clone()
          .addScaledVector(pointed.worldNormal ?? UP, -0.5)
          .setY(SKY_HEIGHT),
        DOWN,
      )
      const top = nearest(placer, { filter })
      if (top) ref.current?.position.copy(top.point)
    }

    const listening = new AbortController()
    const { signal } = listening
    canvas.addEventListener('pointermove', (event) => event.buttons === 0 && place(event), { signal })
    // A finger cannot hover.
    canvas.addEventListener('pointerdown', place, { signal })
    return () => listening.abort()
  }, [get, nearest, ref])
  return (
    <group ref={ref} name="tower" position={[8, heightAt(8, 4), 4]}>
      <mesh position-y={MAST / 2}>
        <cylinderGeometry args={[0.3, 1.2, MAST, 8]} />
        <meshLambertMaterial color="#e5484d" />
      </mesh>
      <mesh position-y={MAST}>
        <sphereGeometry args={[1.2]} />
        <meshBasicMaterial color="white" />
      </mesh>
    </group>
  )
}

/** Moves `head` to a walker, and aims the raycaster at it from `eye`. */
function aimAt(walker: number, walkers: number, time: number): Raycaster {
  const radius = 12 + 84 * Math.sqrt(walker / walkers)
  const angle = walker * 2.4 + ((walker % 2 ? 3 : -3) * time) / radius
  const [x, z] = [radius * Math.cos(angle), radius * Math.sin(angle)]
  head.set(x, heightAt(x, z) + 1.2, z)
  raycaster.far = head.distanceTo(eye)
  raycaster.ray.origin.copy(eye)
  raycaster.ray.lookAt(head)
  return raycaster
}

function Watch({
  trees,
  walkers,
  compare,
  onTiming,
}: Args & { onTiming: (timing: Timing) => void }): ReactElement {
  const valley = useMemo(() => createValley(trees), [trees])
  const { any } = useRaycast(valley)
  const tower = useRef<Group>(null)
  const crowd = useRef<InstancedMesh>(null)
  const sights = useRef<LineSegments>(null)
  const ends = useMemo(() => new Float32Array(walkers * 6), [walkers])
  const reports = useRef({ count: 0, due: 0 })

  useFrame(({ clock: { elapsedTime } }) => {
    if (!tower.current || !crowd.current || !sights.current) return
    tower.current.localToWorld(eye.set(0, MAST, 0))
    const { geometry } = sights.current
    const start = performance.now()
    let seen = 0
    for (let walker = 0; walker < walkers; walker++) {
      const blocked = any(aimAt(walker, walkers, elapsedTime))
      crowd.current.setMatrixAt(walker, matrix.setPosition(head))
      crowd.current.setColorAt(walker, blocked ? UNSEEN : SEEN)
      if (blocked) continue
      eye.toArray(geometry.attributes.position.array, seen * 6)
      head.toArray(geometry.attributes.position.array, seen++ * 6 + 3)
    }
    const ours = performance.now() - start
    geometry.setDrawRange(0, seen * 2)
    for (const changed of [
      geometry.attributes.position,
      crowd.current.instanceMatrix,
      crowd.current.instanceColor,
    ]) {
      if (changed) changed.needsUpdate = true
    }

    if (start < reports.current.due) return
    const peerStart = performance.now()
    if (compare) aimAt(reports.current.count++ % walkers, walkers, elapsedTime).intersectObject(valley)
    onTiming({ seen, ours, theirs: compare ? (performance.now() - peerStart) * walkers : undefined })
    reports.current.due = performance.now() + 1000
  })

  return (
    <>
      <primitive object={valley} />
      <Tower ref={tower} valley={valley} />
      <instancedMesh key={walkers} ref={crowd} args={[undefined, undefined, walkers]} frustumCulled={false}>
        <icosahedronGeometry args={[0.9]} />
        <meshBasicMaterial />
      </instancedMesh>
      <lineSegments key={`sights of ${walkers}`} ref={sights} frustumCulled={false}>
        <bufferGeometry>
          <bufferAttribute attach="attributes-position" args={[ends, 3]} />
        </bufferGeometry>
        <lineBasicMaterial color={SEEN} transparent opacity={0.4} />
      </lineSegments>
    </>
  )
}

function Lookout(args: Args): ReactElement {
  const [timing, setTiming] = useState<Timing>()
  return (
    <>
      <PickableScene camera={{ position: [-25, 105, 150], fov: 45 }}>
        <Stage target={[-25, -15, 0]} />
        <Watch {...args} onTiming={setTiming} />
      </PickableScene>
      <Panel title="Line of sight">
        <p>Point or tap to stand the tower on a hill or a house. It sees the yellow walkers.</p>
        {timing && (
          <>
            <h2>
              {timing.seen} of {args.walkers} seen
            </h2>
            <p>raycastAny: {timing.ours.toFixed(1)} ms a frame</p>
            {timing.theirs !== undefined && (
              <p>
                Raycaster: {timing.theirs.toFixed(0)} ms a frame
                <br />
                <small>Estimated from one ray a second, since all of them would freeze the page.</small>
              </p>
            )}
          </>
        )}
      </Panel>
    </>
  )
}

/**
 * `useRaycast(root)` gives `nearest`, `any` and `all`. Here `nearest` places the tower on the surface under the
 * pointer, and `any` asks on every frame, for each walker, whether a hill, a tree or a house is in the way.
 * Nothing is built, patched or refitted by hand.
 */
const meta: Meta<Args> = {
  title: 'Rays/useRaycast',
  args: { trees: 8000, walkers: 300, compare: true },
  argTypes: {
    trees: {
      description: 'Instances in the woods.',
      control: { type: 'range', min: 0, max: 100_000, step: 1000 },
    },
    walkers: {
      description: 'Sight lines a frame.',
      control: { type: 'range', min: 50, max: 2000, step: 50 },
    },
    compare: { description: "Also time three's Raycaster, which makes a frame stutter once a second." },
  },
  render: (args) => <Lookout {...args} />,
}
export default meta

export const LineOfSight: StoryObj<Args> = {}
