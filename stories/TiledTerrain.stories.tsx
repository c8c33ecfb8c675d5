import type { Meta, StoryObj } from '@storybook/react-vite'
import { Flight, type FlightProps } from './tiles/Flight.tsx'
import { TrailMap, type TrailMapProps } from './tiles/TrailMap.tsx'

/** `<TiledTerrain>` loads ground in tiles as the camera moves, from a web map's URL or from a function. */
const meta: Meta = { title: 'Terrain/Tiles' }
export default meta

/** Terrarium tiles of made-up mountains, which a `fetch` option draws in the page, under trails and contours. */
export const HikingMap: StoryObj<TrailMapProps> = {
  args: { contourInterval: 50 },
  argTypes: {
    contourInterval: {
      description: 'Metres between contours.',
      control: { type: 'range', min: 10, max: 200, step: 10 },
    },
  },
  render: (args) => <TrailMap {...args} />,
}

/** A worker makes the heights and biomes of each tile. Memory stays flat however far you fly. */
export const EndlessFlight: StoryObj<FlightProps> = {
  args: { seed: 7, speed: 120 },
  argTypes: {
    seed: { description: 'Another number gives another world.', control: { type: 'number', step: 1 } },
    speed: { description: 'Metres a second.', control: { type: 'range', min: 0, max: 1000, step: 20 } },
  },
  render: (args) => <Flight {...args} />,
}
