import { afterEach } from 'vitest'

// Storybook unmounts a story only when the next one starts, so it would keep drawing while the next file loads.
// Loading it again is the one public way to unmount it.
afterEach(({ story }) => story.load())
