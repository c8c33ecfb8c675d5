import { useCallback, type ReactElement } from 'react'
import { Color, MathUtils, Object3D, type InstancedMesh } from 'three'

/** `count` small boxes, scattered in a cube 10 wide and coloured by place, as one InstancedMesh. */
export function BoxCloud({ count }: { count: number }): ReactElement {
  const scatter = useCallback((mesh: InstancedMesh | null) => {
    if (!mesh) return
    const box = new Object3D()
    const color = new Color()
    const random = (): number => MathUtils.seededRandom()
    MathUtils.seededRandom(1)
    box.scale.setScalar(5.5 / Math.cbrt(mesh.count))
    for (let i = 0; i < mesh.count; i++) {
      const [x, y, z] = [random(), random(), random()]
      box.position.set(x, y, z).subScalar(0.5).multiplyScalar(10)
      box.rotation.set(random() * 3, random() * 3, 0)
      box.updateMatrix()
      mesh.setMatrixAt(i, box.matrix)
      mesh.setColorAt(i, color.setHSL(0.47 + 0.15 * x + 0.12 * z, 0.65, 0.16 + 0.3 * y))
    }
  }, [])

  return (
    <instancedMesh key={count} ref={scatter} name="Box" args={[undefined, undefined, count]}>
      <boxGeometry />
      <meshLambertMaterial />
    </instancedMesh>
  )
}
