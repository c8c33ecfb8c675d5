import type { Preview } from '@storybook/react-vite'
import { Suspense, useEffect, useState, type CSSProperties, type ReactNode } from 'react'
import { flushSync } from 'react-dom'
import { expect, waitFor } from 'storybook/test'
import { renderersOf } from './renderer/renderersOf.ts'
import { RendererContext, type RendererChoice } from './renderer/switchable.tsx'

const IS_TEST = import.meta.env.MODE === 'test'

const nextFrame = (): Promise<number> => new Promise(requestAnimationFrame)

function sizeOfStory(viewMode: string): CSSProperties {
  // A software renderer pays for each pixel.
  if (IS_TEST) return { width: 120, height: 90 }
  return { height: viewMode === 'docs' ? 480 : '100vh' }
}

const tests = new EventTarget()

/** Storybook unmounts a tested story only when the next one starts, so it would keep drawing while that one loads. */
function UntilTested({ children }: { children: ReactNode }): ReactNode {
  const [isTested, setIsTested] = useState(false)
  useEffect(() => {
    const end = (): void => setIsTested(true)
    tests.addEventListener('end', end)
    return () => tests.removeEventListener('end', end)
  }, [])
  return isTested ? null : children
}

const preview: Preview = {
  tags: ['autodocs'],
  globalTypes: {
    renderer: {
      description: 'The renderer of every story that runs on both',
      toolbar: {
        dynamicTitle: true,
        items: [
          { value: 'webgl', title: 'WebGLRenderer' },
          { value: 'webgpu', title: 'WebGPURenderer' },
          { value: 'fallback', title: 'WebGPURenderer on WebGL 2' },
        ],
      },
    },
  },
  initialGlobals: { renderer: 'webgl' },
  parameters: {
    layout: 'fullscreen',
    controls: { exclude: ['children'] },
    docs: { controls: { exclude: ['children'] } },
    options: {
      storySort: { order: ['Picking', ['PickableScene', 'What is drawn', 'Instances'], 'Applications'] },
    },
  },
  decorators: [
    (Story, { viewMode, globals, tags }) => {
      const renderer: RendererChoice = renderersOf({ tags }).includes('webgpu') ? globals.renderer : 'webgl'
      return (
        <div key={renderer} style={{ position: 'relative', ...sizeOfStory(viewMode) }}>
          <RendererContext value={renderer}>
            <UntilTested>
              <Suspense>
                <Story />
              </Suspense>
            </UntilTested>
          </RendererContext>
        </div>
      )
    },
  ],
  // A story that throws inside the canvas only logs, so its test must last until it has drawn.
  async afterEach({ canvasElement }) {
    if (!IS_TEST) return
    await waitFor(() => expect(canvasElement.querySelector('canvas[data-engine]')).not.toBeNull(), {
      timeout: 60_000,
    })
    for (let frame = 0; frame < 3; frame++) await nextFrame()
    flushSync(() => tests.dispatchEvent(new Event('end')))
    await nextFrame()
  },
}

export default preview
