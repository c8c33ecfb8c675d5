import type { Meta, StoryObj } from '@storybook/react-vite'
import { Highlight, PickableScene, PickProvider, PickTooltip, useSelection } from 'pickable-scene'
import { useEffect, useMemo, useState, type ReactElement } from 'react'
import type { Points } from 'three'
import { SensorPlot } from './scatter/SensorPlot.tsx'
import {
  createSensors,
  orderOf,
  SITES,
  withNewReadings,
  type Sensor,
  type SortColumn,
} from './scatter/sensors.ts'
import { SensorTable } from './scatter/SensorTable.tsx'
import './scatter/scatter.css'

interface Args {
  count: number
  /** New readings a second. */
  rate: number
  shape: 'box' | 'lasso'
}

function useLiveSensors(first: Sensor[], rate: number): Sensor[] {
  const [sensors, setSensors] = useState(first)
  useEffect(() => {
    if (rate === 0) return undefined
    const timer = setInterval(() => setSensors(withNewReadings), 1000 / rate)
    return () => clearInterval(timer)
  }, [rate])
  return sensors
}

function Check(props: {
  label: string
  checked: boolean
  onChange: (checked: boolean) => void
}): ReactElement {
  return (
    <label>
      <input
        type="checkbox"
        checked={props.checked}
        onChange={(event) => props.onChange(event.target.checked)}
      />
      {props.label}
    </label>
  )
}

function LinkedViews({ count, rate, shape }: Args): ReactElement {
  const [first] = useState(() => createSensors(count))
  const sensors = useLiveSensors(first, rate)
  const [shownSites, setShownSites] = useState(SITES.map(() => true))
  const [sortedBy, setSortedBy] = useState<SortColumn>('id')
  const [onlySelected, setOnlySelected] = useState(false)
  const [dragSelects, setDragSelects] = useState(false)
  const [points, setPoints] = useState<Points | null>(null)

  const { units, has, toggle } = useSelection<Sensor>({
    shape,
    through: true,
    when: (event) => dragSelects || event.shiftKey,
  })
  const unitOf = ({ id }: Sensor) => points && { object: points, featureId: id }

  const order = useMemo(() => orderOf(first, shownSites, sortedBy), [first, shownSites, sortedBy])
  const listed = useMemo(
    () => (onlySelected ? units.toSorted((a, b) => a.index! - b.index!).map((unit) => unit.data.id) : order),
    [onlySelected, units, order],
  )

  return (
    <div className="plot">
      <PickableScene orthographic frameloop="demand" camera={{ position: [0, 0, 100] }} radius={4}>
        <SensorPlot ref={setPoints} sensors={sensors} order={order} />
        <Highlight of={units} color="white" />
      </PickableScene>
      <PickTooltip<Sensor> depth={4}>
        {(hits, { more }) => (
          <>
            {hits.map(({ key, data }) => (
              <div key={key}>
                <b>{data.id}</b> {SITES[data.site].name}, {data.temperature.toFixed(1)} °C,{' '}
                {data.humidity.toFixed(0)}%
              </div>
            ))}
            {more && 'and more'}
          </>
        )}
      </PickTooltip>
      <aside>
        <h1>
          {units.length.toLocaleString('en')} of {order.length.toLocaleString('en')} sensors selected
        </h1>
        <p>Click a point or a row. Shift-drag adds a region, and with Alt removes it. Escape clears.</p>
        <div className="plot-options">
          {SITES.map(({ name }, site) => (
            <Check
              key={name}
              label={name}
              checked={shownSites[site]}
              onChange={(shown) => setShownSites(shownSites.with(site, shown))}
            />
          ))}
          <Check label="List only the selected" checked={onlySelected} onChange={setOnlySelected} />
          <Check label="A drag selects" checked={dragSelects} onChange={setDragSelects} />
        </div>
        <SensorTable
          sensors={sensors}
          order={listed}
          sortedBy={sortedBy}
          onSort={setSortedBy}
          isSelected={(sensor) => has(unitOf(sensor))}
          onToggle={(sensor) => toggle(unitOf(sensor))}
        />
      </aside>
    </div>
  )
}

/**
 * Made-up readings that keep changing, in a plot and a table with one selection. Sorting and filtering build
 * the points anew, and the selection follows each row by its `featureId`.
 */
const meta: Meta<Args> = {
  title: 'Applications/Scatter plot',
  args: { count: 200_000, rate: 1, shape: 'lasso' },
  argTypes: {
    count: { description: 'Rows.', control: 'inline-radio', options: [2000, 20_000, 200_000] },
    rate: { description: 'New readings a second.', control: { type: 'range', min: 0, max: 10 } },
    shape: { description: 'What a drag draws.', control: 'inline-radio', options: ['box', 'lasso'] },
  },
  render: (args) => (
    <PickProvider>
      <LinkedViews key={args.count} {...args} />
    </PickProvider>
  ),
}
export default meta

export const LinkedToTable: StoryObj<Args> = {}
