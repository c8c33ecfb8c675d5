import type { Preview } from '@storybook/react-vite'
import { expect, spyOn, waitFor } from 'storybook/test'

const nextFrame = (): Promise<number> => new Promise(requestAnimationFrame)

const preview: Preview = {
  tags: ['autodocs'],
  parameters: {
    layout: 'fullscreen',
    controls: { exclude: ['children'] },
    docs: { controls: { exclude: ['children'] } },
    options: {
      storySort: { order: ['Picking', ['PickableScene', 'What is drawn', 'Instances'], 'Applications'] },
    },
  },
  decorators: [
    (Story, { viewMode }) => (
      <div style={{ position: 'relative', height: viewMode === 'docs' ? 480 : '100vh' }}>
        <Story />
      </div>
    ),
  ],
  beforeEach() {
    spyOn(console, 'error')
  },
  // A story that throws inside the canvas only logs, and would pass its test.
  async afterEach({ canvasElement }) {
    if (import.meta.env.MODE !== 'test') return
    await waitFor(() => expect(canvasElement.querySelector('canvas[data-engine]')).not.toBeNull(), {
      timeout: 60_000,
    })
    for (let frame = 0; frame < 3; frame++) await nextFrame()
    await expect(console.error).not.toHaveBeenCalled()
  },
}

export default preview
