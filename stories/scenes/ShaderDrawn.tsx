import { useState, type ReactElement } from 'react'
import { CanvasTexture, DoubleSide, SRGBColorSpace } from 'three'
import { FlagMaterial, SieveMaterial, type FlagMaterialProps } from './shaderMaterials.tsx'

function drawFrond(): CanvasTexture {
  const canvas = Object.assign(document.createElement('canvas'), { width: 256, height: 256 })
  const pen = canvas.getContext('2d')!
  pen.fillStyle = '#2f8f62'
  pen.fillRect(125, 20, 6, 236)
  for (let pair = 0; pair < 6; pair++) {
    const length = 26 + pair * 7
    pen.fillStyle = `hsl(${135 + pair * 5} 55% ${62 - pair * 3}%)`
    for (const side of [-1, 1]) {
      pen.beginPath()
      pen.ellipse(128 + side * length * 0.92, 26 + pair * 37, length, 11, -side * 0.4, 0, Math.PI * 2)
      pen.fill()
    }
  }
  return Object.assign(new CanvasTexture(canvas), { colorSpace: SRGBColorSpace })
}

/** Three things whose geometry is a plain rectangle, and whose picture is not, before a wall. */
export function ShaderDrawn(flag: FlagMaterialProps): ReactElement {
  const [frond] = useState(drawFrond)

  return (
    <>
      <mesh name="Flag, lifted by a shader" position={[-2.3, -0.7, 0]}>
        <planeGeometry args={[1.9, 0.9, 40]} />
        <FlagMaterial {...flag} />
      </mesh>
      <mesh name="Sieve, cut by discard">
        <planeGeometry args={[2, 2]} />
        <SieveMaterial />
      </mesh>
      <mesh name="Frond, cut by alphaTest" position-x={2.3}>
        <planeGeometry args={[2.2, 2.2]} />
        <meshBasicMaterial map={frond} alphaTest={0.5} side={DoubleSide} toneMapped={false} />
      </mesh>
      <mesh name="Wall" position-z={-0.8}>
        <boxGeometry args={[8, 3.8, 0.1]} />
        <meshStandardMaterial color="#4a5368" />
      </mesh>
    </>
  )
}
