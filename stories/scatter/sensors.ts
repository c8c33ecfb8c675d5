import { MathUtils } from 'three'

export const SITES = [
  { name: 'Coast', color: '#4cc9f0', temperature: 14, humidity: 76 },
  { name: 'Desert', color: '#f7685b', temperature: 33, humidity: 22 },
  { name: 'Forest', color: '#57cc99', temperature: 24, humidity: 60 },
  { name: 'Alpine', color: '#b79cff', temperature: 2, humidity: 40 },
]

/** One row of the table. Its id is its place in the list of all sensors. */
export interface Sensor {
  id: number
  site: number
  /** Per cent. */
  battery: number
  /** Degrees Celsius. */
  temperature: number
  /** Per cent. */
  humidity: number
}

export type SortColumn = 'id' | 'site' | 'battery'

/** The share of the sensors that report at each tick. */
const REPORTING = 0.05

/** About normally distributed, from -3 to 3. */
function noise(): number {
  return 2 * (MathUtils.seededRandom() + MathUtils.seededRandom() + MathUtils.seededRandom()) - 3
}

/** Made-up readings, the same for each visit. */
export function createSensors(count: number): Sensor[] {
  MathUtils.seededRandom(7)
  return Array.from({ length: count }, (_, id) => {
    const site = Math.floor(MathUtils.seededRandom() * SITES.length)
    const warmth = noise()
    return {
      id,
      site,
      battery: Math.round(MathUtils.seededRandom() * 100),
      temperature: SITES[site].temperature + 3.6 * warmth,
      humidity: SITES[site].humidity + 5 * noise() - 2 * warmth,
    }
  })
}

/** A new list, in which some sensors have a new reading. */
export function withNewReadings(sensors: Sensor[]): Sensor[] {
  const next = [...sensors]
  for (let report = 0; report < sensors.length * REPORTING; report++) {
    const old = sensors[Math.floor(MathUtils.seededRandom() * sensors.length)]
    next[old.id] = {
      ...old,
      temperature: old.temperature + 0.1 * noise(),
      humidity: old.humidity + 0.2 * noise(),
    }
  }
  return next
}

/** The ids of the sensors at the shown sites, sorted. */
export function orderOf(sensors: Sensor[], shownSites: boolean[], column: SortColumn): number[] {
  const shown = sensors.filter((sensor) => shownSites[sensor.site])
  return shown.sort((a, b) => a[column] - b[column]).map((sensor) => sensor.id)
}
