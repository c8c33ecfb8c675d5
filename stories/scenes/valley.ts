import {
  BoxGeometry,
  BufferAttribute,
  Color,
  ConeGeometry,
  Group,
  InstancedMesh,
  MathUtils,
  Mesh,
  MeshLambertMaterial,
  Object3D,
  PlaneGeometry,
  type BufferGeometry,
} from 'three'

const VALLEY_SIZE = 200

export function heightAt(x: number, z: number): number {
  const hills = Math.sin(x / 19 + 1) * Math.cos(z / 23) + 0.6 * Math.sin((x + z) / 31)
  return 6 * hills + 0.9 * Math.sin(x / 5.3) * Math.sin(z / 6.1)
}

function ground(): Mesh {
  const geometry = new PlaneGeometry(VALLEY_SIZE, VALLEY_SIZE, 256, 256).rotateX(-Math.PI / 2)
  const { position } = geometry.attributes
  const colors = new BufferAttribute(new Float32Array(position.count * 3), 3)
  const [low, high, color] = [new Color('#5f8250'), new Color('#c2b583'), new Color()]
  for (let vertex = 0; vertex < position.count; vertex++) {
    const height = heightAt(position.getX(vertex), position.getZ(vertex))
    position.setY(vertex, height)
    color.lerpColors(low, high, MathUtils.smoothstep(height, -4, 10)).toArray(colors.array, vertex * 3)
  }
  geometry.setAttribute('color', colors).computeVertexNormals()
  return Object.assign(new Mesh(geometry, new MeshLambertMaterial({ vertexColors: true })), {
    name: 'ground',
  })
}

/** Stands `count` copies on the ground, in the places that `allows`. */
function scatter(
  geometry: BufferGeometry,
  color: string,
  count: number,
  allows: (x: number, z: number) => boolean,
): InstancedMesh {
  const mesh = new InstancedMesh(geometry, new MeshLambertMaterial({ color, flatShading: true }), count)
  const copy = new Object3D()
  const anywhere = (): number => (MathUtils.seededRandom() - 0.5) * (VALLEY_SIZE - 4)
  for (let placed = 0; placed < count;) {
    const [x, z] = [anywhere(), anywhere()]
    if (!allows(x, z)) continue
    copy.position.set(x, heightAt(x, z), z)
    copy.rotation.y = anywhere()
    copy.scale.setScalar(0.6 + 0.8 * MathUtils.seededRandom())
    copy.updateMatrix()
    mesh.setMatrixAt(placed++, copy.matrix)
  }
  return mesh
}

/** Hills of 131,072 triangles, with woods and houses. */
export function createValley(trees: number): Group {
  MathUtils.seededRandom(7)
  const woodiness = (x: number, z: number): number =>
    Math.sin(x / 13 + 4) * Math.sin(z / 11 + 1) + Math.hypot(x, z) / 150
  const woods = scatter(
    new ConeGeometry(0.6, 2.6, 5, 1, true).translate(0, 1.2, 0),
    '#2f5d3f',
    trees,
    (x, z) => woodiness(x, z) > 0.85,
  )
  const houses = scatter(new BoxGeometry(3, 5, 4), '#d9cfc1', 70, (x, z) => woodiness(x, z) < 0)
  return new Group().add(
    ground(),
    Object.assign(woods, { name: 'tree' }),
    Object.assign(houses, { name: 'house' }),
  )
}
