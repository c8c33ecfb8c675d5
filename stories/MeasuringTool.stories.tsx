import type { Meta, StoryObj } from '@storybook/react-vite'
import { getFace, Highlight, PickableScene, PickProvider, snap, useDeepPick, usePicker } from 'pickable-scene'
import type { PickHit, SnapKind } from 'pickable-scene'
import { Fragment, useMemo, useState, type ReactElement } from 'react'
import type { Vector3 } from 'three'
import { Bearing } from './measure/Bearing.tsx'
import { KIND_COLORS, Ruler, SnapMarker } from './measure/Marks.tsx'
import { Panel } from './stage/Panel.tsx'
import { Stage } from './stage/Stage.tsx'

interface Args {
  radius: number
  to: SnapKind[]
  creaseAngle: number
}

/** Centimetres along z, beyond the model. */
const NO_SECTION = 4

function MeasuringTool(options: Args): ReactElement {
  const [tool, setTool] = useState<'Distance' | 'Area'>('Distance')
  const [section, setSection] = useState(NO_SECTION)
  const [ends, setEnds] = useState<Vector3[]>([])
  const [faceHit, setFaceHit] = useState<PickHit>()
  const face = useMemo(() => faceHit && getFace(faceHit), [faceHit])
  const picker = usePicker()

  function choose(next: typeof tool): void {
    setTool(next)
    setEnds([])
    setFaceHit(undefined)
  }

  // A finger never hovers, so a click or a tap snaps for itself.
  async function addEnd(event: MouseEvent): Promise<void> {
    const snapped = picker && (await snap(picker, { ...picker.toCanvas(event), ...options }))
    setEnds((before) => (snapped ? [...(before.length === 1 ? before : []), snapped.point] : []))
  }

  useDeepPick(1, { onPick: ([hit], event) => (tool === 'Area' ? setFaceHit(hit) : void addEnd(event)) })

  return (
    <>
      <PickableScene
        frameloop="demand"
        camera={{ position: [12, 13, 20], fov: 35 }}
        gl={{ localClippingEnabled: true }}
      >
        <Stage target={[0, 2, 0]} />
        <Bearing section={section} />
        <SnapMarker {...options} to={tool === 'Area' ? ['surface'] : options.to} />
        <Ruler ends={ends} />
        <Highlight of={faceHit} part="face" opacity={0.4} outlineWidth={2} />
      </PickableScene>
      <Panel title="Measure">
        {(['Distance', 'Area'] as const).map((name) => (
          <label key={name}>
            {name} <input type="radio" name="tool" checked={tool === name} onChange={() => choose(name)} />
          </label>
        ))}
        <p>{tool === 'Area' ? 'Click or tap a face.' : 'Click or tap two points.'}</p>
        <p>
          {Object.entries(KIND_COLORS).map(([kind, color]) => (
            <Fragment key={kind}>
              <span style={{ color }}>◆</span>&nbsp;{kind}{' '}
            </Fragment>
          ))}
        </p>
        <label>
          Section
          <input
            type="range"
            min={-2.5}
            max={NO_SECTION}
            step={0.25}
            value={section}
            onChange={({ target }) => setSection(target.valueAsNumber)}
          />
        </label>
        <div role="status">
          {ends.length === 2 && (
            <p>
              Distance: <b> {ends[0].distanceTo(ends[1]).toFixed(2)} cm</b>
            </p>
          )}
          {face && (
            <p>
              {faceHit?.object.name} face: <b>{face.area.toFixed(2)} cm²</b>
            </p>
          )}
        </div>
      </Panel>
    </>
  )
}

/** `useSnap` moves the marker, `snap` takes the points, and `getFace` gives an area. A section's cut snaps too. */
const meta: Meta<Args> = {
  title: 'Applications/Measuring tool',
  args: { radius: 12, to: ['vertex', 'midpoint', 'edge', 'surface'], creaseAngle: 30 },
  argTypes: {
    radius: { description: 'Tolerance in CSS pixels.', control: { type: 'range', min: 0, max: 32 } },
    to: {
      description: 'What to snap to.',
      control: 'inline-check',
      options: ['vertex', 'midpoint', 'edge', 'surface'],
    },
    creaseAngle: {
      description: 'Degrees of bend that make an edge.',
      control: { type: 'range', min: 1, max: 89 },
    },
  },
  render: (args) => (
    <PickProvider>
      <MeasuringTool {...args} />
    </PickProvider>
  ),
}
export default meta

export const BearingBlock: StoryObj<Args> = {}
