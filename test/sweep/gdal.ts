// GDAL's command-line tools, as the writer of files and as the oracle for them.
import { execFileSync } from 'node:child_process'
import { mkdtempSync, readFileSync, rmSync } from 'node:fs'
import { tmpdir } from 'node:os'
import { basename, join, resolve } from 'node:path'
import { afterAll, expect } from 'vitest'
import { loadHeightmap, type HeightmapOptions, type LoadedHeightmap } from 'pickable-scene/core'
import { fromLonLat, toLonLat } from '../../src/terrain/geo/lonLat.ts'

export const elevation = (name: string) => resolve('../shared/data/elevation', name)

/** Splits at spaces, but not within single quotes. */
const wordsOf = (command: string) =>
  [...command.matchAll(/'([^']*)'|(\S+)/g)].map((word) => word[1] ?? word[2])

/** A folder that lasts for one test file, and the means to work in it. */
export function workshop() {
  const folder = mkdtempSync(join(tmpdir(), 'pickable-scene-sweep-'))
  afterAll(() => rmSync(folder, { recursive: true }))
  const path = (name: string) => resolve(folder, name)

  /** With no side files, so that GDAL knows no more of a file than the file holds. */
  function run(command: string, input = '') {
    const [program, ...words] = wordsOf(command)
    const env = { ...process.env, GDAL_PAM_ENABLED: 'NO', GDAL_TIFF_INTERNAL_MASK: 'YES' }
    return execFileSync(program, words, { cwd: folder, env, input, encoding: 'utf8', stdio: 'pipe' })
  }

  const load = (name: string, options?: HeightmapOptions) =>
    loadHeightmap(new File([readFileSync(path(name))], basename(name)), options)

  /** The first band with its scale and offset applied, and NaN where GDAL masks it. */
  function heightsOf(name: string, flags = '') {
    const bands = '-b 1 -b mask -a_nodata none -co INTERLEAVE=BSQ'
    run(`gdal_translate -of ENVI -ot Float64 -unscale ${bands} ${flags} '${name}' oracle.bin`)
    const values = new Float64Array(new Uint8Array(readFileSync(path('oracle.bin'))).buffer)
    const count = values.length / 2
    return values.slice(0, count).map((height, cell) => (values[count + cell] === 0 ? NaN : height))
  }

  /** Longitude and latitude of points given in pixels from the file's corner. */
  function placesOf(name: string, pixels: number[][]) {
    const lines = run(
      `gdaltransform -t_srs EPSG:4326 -output_xy '${name}'`,
      pixels.map((p) => p.join(' ')).join('\n'),
    )
    return lines
      .trim()
      .split('\n')
      .map((line) => line.split(' ').map(Number))
  }

  /** Checks the cell size within 0.5%, and the places of the corners and the middle within a tenth of a cell. */
  function expectPlace(map: LoadedHeightmap, name: string, { lonLat = true } = {}) {
    const { width, height, geo, cellSize } = map
    const [x, y] = [width / 2, height / 2]
    const probes = [
      [0.5, 0.5],
      [width - 0.5, 0.5],
      [0.5, height - 0.5],
      [x, y],
    ]
    const around = [
      [x - 0.5, y],
      [x + 0.5, y],
      [x, y - 0.5],
      [x, y + 0.5],
    ]
    const [left, right, top, bottom, ...places] = placesOf(name, [...around, ...probes])
    const cells = [metresBetween(left, right), metresBetween(top, bottom)]
    cells.forEach((metres, axis) =>
      expect(Math.abs(cellSize![axis] / metres - 1), 'cell size').toBeLessThan(0.005),
    )
    if (!lonLat) return
    probes.forEach(([column, row], at) => {
      const [u, v] = [(column - 0.5) / (width - 1), (row - 0.5) / (height - 1)]
      expect(metresBetween(toLonLat(geo, u, v)!, places[at]), 'toLonLat').toBeLessThan(
        Math.min(...cells) / 10,
      )
      const [backU, backV] = fromLonLat(geo, places[at][0], places[at][1])!
      expect(Math.hypot((backU - u) * (width - 1), (backV - v) * (height - 1)), 'fromLonLat').toBeLessThan(
        0.1,
      )
    })
  }

  return { path, run, load, heightsOf, expectPlace }
}

/** Over a short way on WGS 84, by the series for the length of a degree. */
function metresBetween([lon1, lat1]: number[], [lon2, lat2]: number[]) {
  const cos = (multiple: number) => Math.cos((multiple * (lat1 + lat2) * Math.PI) / 360)
  const east = 111412.84 * cos(1) - 93.5 * cos(3)
  const north = 111132.92 - 559.82 * cos(2) + 1.175 * cos(4)
  return Math.hypot((lon2 - lon1) * east, (lat2 - lat1) * north)
}

/** The same holes, and the same heights within `tolerance`, after the expected ones are multiplied by `unit`. */
export function expectHeights(
  actual: ArrayLike<number>,
  expected: ArrayLike<number>,
  unit = 1,
  tolerance = 0.001,
) {
  expect(actual.length).toBe(expected.length)
  const differs = (height: number, cell: number) =>
    Number.isNaN(expected[cell])
      ? !Number.isNaN(height)
      : !(Math.abs(height - expected[cell] * unit) <= tolerance)
  const cell = Array.from(actual).findIndex(differs)
  expect(cell < 0 ? 'the same' : `cell ${cell} is ${actual[cell]}, not ${expected[cell] * unit}`).toBe(
    'the same',
  )
}
