// Real input, data swaps, suspensions and unmounts in a seeded random order.
import { OrbitControls } from '@react-three/drei'
import { render } from '@testing-library/react'
import { PickableScene, PickMenu, PickProvider, PickTooltip } from 'pickable-scene'
import { useDeepPick, useHoverPick, useRegionPick, useSelection, useSurfaceDrag } from 'pickable-scene'
import { Suspense } from 'react'
import { expect, onTestFinished, test } from 'vitest'
import { seeded } from '../../support/random.ts'
import { mouse } from '../mouse.ts'
import { placeOfRow, RowPoints } from '../rows.tsx'
import { CAMERA, eventually, Frame, frames, probeOf } from '../scene.tsx'
import { createSuspender } from '../suspender.tsx'

const STEPS_A_ROUND = 8
const ROUNDS = 6

function mountApp(random) {
  const wrongRows = []
  let checked = 0
  /** A row's place is set by its id, so a hit's own point says whose data it must have. */
  function checkRow(unit) {
    if (!unit) return
    checked++
    const [x, y] = placeOfRow(unit.data.id)
    const isElsewhere = unit.point && Math.hypot(unit.point.x + 100 - x, 100 - unit.point.y - y) > 30
    if (unit.data.id !== unit.featureId || isElsewhere) wrongRows.push(unit)
  }
  const checkRows = (units) => units.forEach(checkRow)

  const open = { drags: 0, menuRow: null }
  const { Suspender, suspend, resume } = createSuspender()
  const tools = probeOf(() => ({
    deep: useDeepPick(3, { onPick: checkRows }),
    hovered: useHoverPick({ onMove: checkRow }),
    region: useRegionPick({ shape: 'lasso', when: ({ clientY }) => clientY < 100, onPick: checkRows }),
    selection: useSelection({ onChange: checkRows }),
    drag: useSurfaceDrag({
      onStart: ({ unit }) => (checkRow(unit), open.drags++),
      onMove: ({ surface }) => checkRow(surface),
      onEnd: () => open.drags--,
      onCancel: () => open.drags--,
    }),
  }))
  const everyControls = new Set()
  const state = { rows: [], version: 0, mounted: true, suspended: false }

  const tree = () => (
    <PickProvider>
      <Frame>
        <Suspense>
          {state.mounted && (
            <PickableScene {...CAMERA} frameloop="demand" meshEvents="gpu">
              <RowPoints rows={state.rows} onPointerMove={checkRow} onClick={checkRow} />
              <OrbitControls
                makeDefault
                enableRotate={false}
                enablePan={false}
                enableZoom={false}
                ref={(controls) => {
                  if (controls) everyControls.add(controls)
                }}
              />
              <PickMenu onHover={(hit) => (checkRow(hit), (open.menuRow = hit))} />
              <Suspender />
            </PickableScene>
          )}
        </Suspense>
      </Frame>
      <iframe style={{ width: 200, height: 100 }} />
      <PickTooltip>{(hits) => (checkRows(hits), 'row')}</PickTooltip>
      <tools.Probe />
    </PickProvider>
  )
  const view = render(null)
  const show = (change) => (Object.assign(state, change), view.rerender(tree()))

  /** Row 4, in the middle, is always there. */
  function swapRows() {
    const version = state.version + 1
    const ids = [0, 1, 2, 3, 4, 5, 6, 7, 8].filter((id) => id === 4 || random() < 0.8)
    const shuffled = ids.map((id) => ({ id, version, rank: random() })).sort((a, b) => a.rank - b.rank)
    show({ rows: shuffled, version })
  }
  swapRows()

  return {
    tools,
    state,
    swapRows,
    wrongRows,
    checked: () => checked,
    setMounted: (mounted) => show({ mounted }),
    setSuspended(suspended) {
      state.suspended = suspended
      void (suspended ? suspend({ wait: false }) : resume({ wait: false }))
    },
    stuck: () => ({
      overlays: document.querySelectorAll('.pick-region, .pick-menu, .pick-tooltip').length,
      sheets: document.adoptedStyleSheets.length,
      deadControls: [...everyControls].filter((controls) => !controls.enabled).length,
      active: tools.current.region.active || tools.current.drag.active,
      pending: tools.current.region.pending || tools.current.deep.pending,
      hovered: tools.current.hovered,
      drags: open.drags,
      menuRow: open.menuRow,
    }),
  }
}

const NOTHING_STUCK = {
  overlays: 0,
  sheets: 0,
  deadControls: 0,
  active: false,
  pending: false,
  hovered: null,
  drags: 0,
  menuRow: null,
}

test.each([1, 2])(
  'no order of events leaves anything stuck, or gives a wrong row (seed %i)',
  async (seed) => {
    const random = seeded(seed)
    const app = mountApp(random)
    const held = new Set()
    const flip = (button) => (held.delete(button) ? mouse.up(button) : (held.add(button), mouse.down(button)))
    const move = () => mouse.move(5 + random() * 220, 5 + random() * 260)
    async function drag(from, to, isActive) {
      await mouse.move(...from)
      await flip(0)
      await mouse.move(...to)
      await eventually(isActive).toBe(true)
    }
    // Each round begins in the middle of a lasso, of a surface drag, or with the menu open.
    const openings = [
      () => drag([10, 10], [120, 60], () => app.tools.current.region.active),
      () => drag([100, 110], [40, 160], () => app.tools.current.drag.active),
      () => mouse.click(100, 100, 2).then(() => eventually(() => app.stuck().menuRow).not.toBeNull()),
    ]
    const steps = [
      ...Array(4).fill(move),
      ...Array(2).fill(() => flip(0)),
      () => flip(2),
      ...Array(2).fill(app.swapRows),
      () => app.setSuspended(!app.state.suspended),
      () => (random() < 0.4 || !app.state.mounted) && app.setMounted(!app.state.mounted),
      () => document.body.click(),
      () =>
        document.activeElement.dispatchEvent(new KeyboardEvent('keydown', { key: 'Escape', bubbles: true })),
    ]

    for (let round = 0; round < ROUNDS; round++) {
      // Each round starts from a scene that answers.
      await eventually(
        async () => (await mouse.move(100, 100), app.tools.current.hovered?.data.version),
      ).toBe(app.state.version)
      await openings[round % openings.length]()
      for (let step = 0; step < STEPS_A_ROUND; step++) await steps[Math.floor(random() * steps.length)]()

      for (const button of held) await flip(button)
      await mouse.click(400, 50)
      await eventually(app.stuck).toEqual(NOTHING_STUCK)
      app.setMounted(true)
      app.setSuspended(false)
    }
    expect(app.wrongRows).toEqual([])
    expect(app.checked()).toBeGreaterThan(ROUNDS * 2)
  },
)

test('with the rows replaced in every frame, hover keeps answering with the right row', async () => {
  const app = mountApp(seeded(3))
  let swapping = true
  onTestFinished(() => void (swapping = false))
  await eventually(async () => (await mouse.move(100, 100), app.tools.current.hovered)).not.toBeNull()
  const versions = new Set()
  while (swapping && versions.size < 5 && app.state.version < 200) {
    app.swapRows()
    await frames(1)
    versions.add(app.tools.current.hovered.data.version)
  }
  expect([versions.size, app.wrongRows]).toEqual([5, []])
})
