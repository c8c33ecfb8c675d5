import { useFrame } from '@react-three/fiber'
import { Pickable, type Terrain, type Unit } from 'pickable-scene'
import { useImperativeHandle, useLayoutEffect, useMemo, useRef, type ReactElement, type Ref } from 'react'
import { Color, ConeGeometry, Matrix4, Vector2, type InstancedMesh, type Vector3 } from 'three'
import type { FogOfWar } from './FogOfWar.ts'
import { advance, placesAround, SPACING, startMarch, type March } from './marching.ts'

export interface Soldier {
  side: 'Blue' | 'Red'
  place: Vector2
  march?: March
}

export interface Orders {
  march(units: Unit<Soldier>[], to: Vector3): void
}

/** Metres a second. */
const SPEED = 30
const COMPANY = 100
const BODY = new ConeGeometry(1, 3, 5).translate(0, 1.5, 0)
const COLORS = { Blue: new Color('#2f6fed'), Red: new Color('#e5484d') }

/** The place of one member in a square formation, from its centre. */
function inFormation(member: number, count: number): Vector2 {
  const side = Math.ceil(Math.sqrt(count))
  return new Vector2(member % side, Math.floor(member / side))
    .subScalar((side - 1) / 2)
    .multiplyScalar(SPACING)
}

function muster(count: number): Soldier[] {
  return Array.from({ length: count }, (_, i) => {
    const company = Math.floor(i / COMPANY)
    const [sign, number] = [company % 2 ? 1 : -1, company >> 1]
    const centre = new Vector2(sign * (42 + 29 * Math.floor(number / 5)), 10 + 29 * (number % 5))
    return { side: sign < 0 ? 'Blue' : 'Red', place: inFormation(i % COMPANY, COMPANY).add(centre) }
  })
}

interface ArmyProps {
  count: number
  terrain: Terrain
  /** Is lifted around the soldiers. */
  fog: FogOfWar
  ref: Ref<Orders>
}

/** Both sides' soldiers as one InstancedMesh. Each hit carries its `Soldier` as `data`. */
export function Army({ count, terrain, fog, ref }: ArmyProps): ReactElement {
  const mesh = useRef<InstancedMesh>(null!)
  const soldiers = useMemo(() => muster(count), [count])
  const stand = useMemo(() => {
    const matrix = new Matrix4()
    return ({ place: { x, y: z } }: Soldier, i: number): void => {
      mesh.current.setMatrixAt(i, matrix.makeTranslation(x, terrain.heightAt(x, z) ?? 0, z))
      mesh.current.instanceMatrix.needsUpdate = true
    }
  }, [terrain])

  useLayoutEffect(() => {
    soldiers.forEach(stand)
    soldiers.forEach(({ side }, i) => mesh.current.setColorAt(i, COLORS[side]))
    fog.reveal(soldiers.map(({ place }) => place))
  }, [soldiers, stand, fog])

  useImperativeHandle(ref, () => ({
    march(units, to) {
      const goals = placesAround(terrain, new Vector2(to.x, to.z), units.length)
      goals.forEach((goal, i) => (units[i].data.march = startMarch(units[i].data.place, goal)))
    },
  }))

  useFrame(({ invalidate }, delta) => {
    if (!soldiers.some(({ march }) => march)) return
    const stride = SPEED * Math.min(delta, 0.2)
    soldiers.forEach((soldier, i) => {
      if (!soldier.march) return
      if (!advance(terrain, soldier.place, soldier.march, stride)) soldier.march = undefined
      stand(soldier, i)
    })
    fog.reveal(soldiers.map(({ place }) => place))
    invalidate()
  })

  return (
    <Pickable data={({ instanceId = 0 }) => soldiers[instanceId]}>
      <instancedMesh ref={mesh} name="army" args={[BODY, undefined, count]} frustumCulled={false}>
        <meshLambertMaterial flatShading />
      </instancedMesh>
    </Pickable>
  )
}
