import { useEffect, useMemo, type ReactElement } from 'react'
import { Color, DataTexture, LinearFilter, MathUtils, SRGBColorSpace } from 'three'
import { ISLAND_WIDTH, type Island } from './island.ts'
import { fractal } from './noise.ts'

const { smoothstep } = MathUtils

/** How many times wider than the island the sea is. */
const EXPANSE = 24

/** The water's colour and opacity by its depth, with surf along the shore. Its rim is all open sea. */
function paintWater({ width, height, data }: Island['heightmap']): DataTexture {
  const [lagoon, ocean, surf, color] = [
    new Color('#2fc4c0'),
    new Color('#0d4f80'),
    new Color('white'),
    new Color(),
  ]
  const pixels = new Uint8ClampedArray(data.length * 4)
  data.forEach((altitude, i) => {
    const [u, v] = [(i % width) / (width - 1), Math.floor(i / width) / (height - 1)]
    const offshore = smoothstep(Math.max(Math.abs(u - 0.5), Math.abs(v - 0.5)), 0.44, 0.495)
    const depth = MathUtils.lerp(-altitude, 20, offshore)
    const foam = depth > 1 ? 0 : 0.8 * (1 - smoothstep(depth + 0.3 * fractal(u, v, 48, 2, 3), 0, 0.45))
    color
      .lerpColors(lagoon, ocean, smoothstep(depth, -2, 13) ** 0.6)
      .lerp(surf, foam)
      .convertLinearToSRGB()
    // Under the land it is clear, so that picks find no water there.
    const opacity = depth < -3 ? 0 : Math.max(0.3 + 0.7 * smoothstep(depth, -2, 8), foam)
    pixels.set([color.r * 255, color.g * 255, color.b * 255, opacity * 255], i * 4)
  })
  const texture = new DataTexture(pixels, width, height)
  texture.colorSpace = SRGBColorSpace
  texture.magFilter = texture.minFilter = LinearFilter
  texture.center.set(0.5, 0.5)
  texture.repeat.set(EXPANSE, -EXPANSE)
  texture.needsUpdate = true
  return texture
}

export function Sea({ island }: { island: Island }): ReactElement {
  const map = useMemo(() => paintWater(island.heightmap), [island])
  useEffect(() => () => map.dispose(), [map])
  return (
    <mesh name="water" rotation-x={-Math.PI / 2} receiveShadow>
      <planeGeometry args={[ISLAND_WIDTH * EXPANSE, ISLAND_WIDTH * EXPANSE, EXPANSE, EXPANSE]} />
      <meshStandardMaterial map={map} transparent roughness={0.45} />
    </mesh>
  )
}
