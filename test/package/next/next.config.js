const isDev = process.env.NODE_ENV === 'development'

const NEXT_NEEDS = [
  `script-src 'self' 'unsafe-inline' ${isDev ? "'unsafe-eval'" : ''}`,
  "style-src 'self' 'unsafe-inline'",
  "img-src 'self' data:",
]

/** As in docs/heightmaps.md. */
const HEIGHTMAPS_NEED = 'worker-src blob:'

const policy = ["default-src 'self'", ...NEXT_NEEDS, HEIGHTMAPS_NEED].join('; ')

export default {
  devIndicators: false,
  headers: () => [{ source: '/terrain', headers: [{ key: 'Content-Security-Policy', value: policy }] }],
}
