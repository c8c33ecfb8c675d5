import { Html, MapControls } from '@react-three/drei'
import { useThree } from '@react-three/fiber'
import { Pickable, type Unit } from 'pickable-scene'
import { useCallback, useEffect, useMemo, type ReactElement, type Ref } from 'react'
import { BufferAttribute, BufferGeometry, Color, type Points } from 'three'
import { SITES, type Sensor } from './sensors.ts'

const TEMPERATURES = [-10, 0, 10, 20, 30, 40]
const HUMIDITIES = [0, 25, 50, 75, 100]
const [COLDEST, HOTTEST] = [-10, 45]
const COLORS = SITES.map(({ color }) => new Color(color))

const GRID = new Float32Array([
  ...TEMPERATURES.flatMap((x) => [x, 0, -1, x, 100, -1]),
  ...HUMIDITIES.flatMap((y) => [COLDEST, y, -1, HOTTEST, y, -1]),
])

function Axes(): ReactElement {
  return (
    <Pickable disabled>
      <lineSegments>
        <bufferGeometry>
          <bufferAttribute attach="attributes-position" args={[GRID, 3]} />
        </bufferGeometry>
        <lineBasicMaterial color="#39425a" />
      </lineSegments>
      {TEMPERATURES.map((x) => (
        <Html
          key={x}
          position={[x, -3, 0]}
          center
          className="plot-tick"
          wrapperClass="plot-tick"
          zIndexRange={[0, 0]}
        >
          {x} °C
        </Html>
      ))}
      {HUMIDITIES.map((y) => (
        <Html
          key={y}
          position={[COLDEST - 2.5, y, 0]}
          center
          className="plot-tick"
          wrapperClass="plot-tick"
          zIndexRange={[0, 0]}
        >
          {y}%
        </Html>
      ))}
    </Pickable>
  )
}

/** One point for each id of `order`. Its `featureId` keeps a point's identity, wherever a sort puts it. */
function geometryOf(sensors: Sensor[], order: number[]): BufferGeometry {
  const [positions, colors] = [new Float32Array(order.length * 3), new Float32Array(order.length * 3)]
  order.forEach((id, at) => {
    const { temperature, humidity, site } = sensors[id]
    positions[3 * at] = temperature
    positions[3 * at + 1] = humidity
    COLORS[site].toArray(colors, 3 * at)
  })
  return new BufferGeometry()
    .setAttribute('position', new BufferAttribute(positions, 3))
    .setAttribute('color', new BufferAttribute(colors, 3))
    .setAttribute('featureId', new BufferAttribute(Float32Array.from(order), 1))
}

interface SensorPlotProps {
  sensors: Sensor[]
  order: number[]
  ref: Ref<Points>
}

/** Humidity against temperature, fitted to the canvas. It goes under an orthographic camera. */
export function SensorPlot({ sensors, order, ref }: SensorPlotProps): ReactElement {
  const { width, height } = useThree((state) => state.size)
  const geometry = useMemo(() => geometryOf(sensors, order), [sensors, order])
  useEffect(() => () => geometry.dispose(), [geometry])
  const sensorOf = useCallback((unit: Unit) => sensors[unit.featureId!], [sensors])

  return (
    <group scale={[(0.84 * width) / (HOTTEST - COLDEST), (0.84 * height) / 100, 1]}>
      <group position={[-(COLDEST + HOTTEST) / 2, -50, 0]}>
        <Axes />
        <Pickable data={sensorOf}>
          <points ref={ref} geometry={geometry}>
            <pointsMaterial size={2} sizeAttenuation={false} vertexColors toneMapped={false} />
          </points>
        </Pickable>
      </group>
      <MapControls makeDefault enableRotate={false} screenSpacePanning zoomToCursor />
    </group>
  )
}
