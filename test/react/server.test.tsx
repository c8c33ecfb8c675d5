import {
  PickableScene,
  PickProvider,
  useDeepPick,
  useHoverPick,
  usePicker,
  useRegionPick,
} from 'pickable-scene'
import { renderToStaticMarkup } from 'react-dom/server'
import { expect, test } from 'vitest'

function Sidebar() {
  return <p>{JSON.stringify([usePicker(), useDeepPick().hits, useHoverPick(), useRegionPick().units])}</p>
}

test('on a server, a scene gives its canvas and the hooks their empty state', () => {
  const html = renderToStaticMarkup(
    <PickProvider>
      <PickableScene meshEvents="gpu" />
      <Sidebar />
    </PickProvider>,
  )
  expect(html).toContain('<canvas')
  expect(html).toContain('<p>[null,[],null,[]]</p>')
})
