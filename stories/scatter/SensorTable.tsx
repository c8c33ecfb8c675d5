import { useState, type ReactElement } from 'react'
import { SITES, type Sensor, type SortColumn } from './sensors.ts'

/** CSS pixels, as in scatter.css. */
const ROW_HEIGHT = 26
/** Only this many rows are in the page: enough for a tall window. */
const ROWS_IN_PAGE = 60

interface SensorTableProps {
  sensors: Sensor[]
  /** The ids of the rows, from the top. */
  order: number[]
  sortedBy: SortColumn
  onSort: (column: SortColumn) => void
  isSelected: (sensor: Sensor) => boolean
  onToggle: (sensor: Sensor) => void
}

export function SensorTable({
  sensors,
  order,
  sortedBy,
  onSort,
  isSelected,
  onToggle,
}: SensorTableProps): ReactElement {
  const [scrolled, setScrolled] = useState(0)
  const first = Math.max(0, Math.min(Math.floor(scrolled / ROW_HEIGHT), order.length - ROWS_IN_PAGE))
  const rows = order.slice(first, first + ROWS_IN_PAGE).map((id) => sensors[id])
  const sortButton = (column: SortColumn, name: string): ReactElement => (
    <button aria-pressed={sortedBy === column} onClick={() => onSort(column)}>
      {name}
    </button>
  )

  return (
    <>
      <div className="plot-row plot-head">
        <span />
        {sortButton('id', 'Id')}
        {sortButton('site', 'Site')}
        {sortButton('battery', 'Battery')}
        <span>°C</span>
        <span>Hum.</span>
      </div>
      <div className="plot-rows" onScroll={(event) => setScrolled(event.currentTarget.scrollTop)}>
        <div style={{ height: order.length * ROW_HEIGHT, paddingTop: first * ROW_HEIGHT }}>
          {rows.map((sensor) => (
            <label key={sensor.id} className="plot-row">
              <input type="checkbox" checked={isSelected(sensor)} onChange={() => onToggle(sensor)} />
              <span>{sensor.id}</span>
              <span style={{ color: SITES[sensor.site].color }}>{SITES[sensor.site].name}</span>
              <span>{sensor.battery}%</span>
              <span>{sensor.temperature.toFixed(1)}</span>
              <span>{sensor.humidity.toFixed(0)}%</span>
            </label>
          ))}
        </div>
      </div>
    </>
  )
}
