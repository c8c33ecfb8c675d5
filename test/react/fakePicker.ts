import { vi } from 'vitest'

/** A picker whose picks wait until the test answers them. */
export function fakePicker() {
  const requests = []
  const ask = (request) => new Promise((resolve, reject) => requests.push({ request, resolve, reject }))
  return {
    requests,
    answer: (index, ...keys) =>
      requests[index].resolve({ hits: keys.map((key) => ({ key })), complete: true, stats: {} }),
    pick: vi.fn(ask),
    pickRegion: vi.fn(ask),
    pickSync: vi.fn(),
    toCanvas: ({ clientX, clientY }) => ({ x: clientX - 1, y: clientY - 2 }),
    prepare: vi.fn(),
    dispose: vi.fn(),
  }
}
